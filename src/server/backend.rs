//! The protocol's methods, each handed to the module that does the work.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::ls_types::*;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::abilities::Abilities;
use super::capabilities::capabilities;
use super::configure::Configurator;
use super::editor::Editor;
use super::handlers::compiled::SourceFile;
use super::handlers::{
    calls, code_actions, commands, compare, compiled, completion, diff, graph, hover, inlay_hints, lenses,
    navigation, reduce, run, symbols, typed, views,
};
use super::lifetime::Lifetime;
use super::protocol::{self as ours, Method};
use super::request::Request;
use super::scratch::Scratch;
use super::session::Shared;
use super::threads::{ANSWERS, RUNS};
use super::transport::Outbox;
use super::uri::{file_path, source_path};
use crate::engine::Mode;

pub struct Surroundings {
    pub outbox: Outbox,
    pub background: ThreadPool,
    pub lifetime: Arc<Lifetime>,
    pub scratch: Arc<Scratch>,
    pub demanded_mode: Option<Mode>,
}

pub struct Backend {
    session: Shared,
    configurator: Arc<Configurator>,
    scratch: Arc<Scratch>,
    lifetime: Arc<Lifetime>,
    /// Held back until `initialized`, before which nothing may be published.
    initial_folders: OnceLock<Vec<PathBuf>>,
}

pub fn service(surroundings: Surroundings) -> (LspService<Backend>, ClientSocket) {
    let Surroundings { outbox, background, lifetime, scratch, demanded_mode } = surroundings;
    LspService::build(|client| {
        let session = Shared::start(Editor::new(client, outbox), background, Arc::clone(&scratch));
        let configurator = Configurator::new(session.clone(), demanded_mode);
        Backend { session, configurator, scratch, lifetime, initial_folders: OnceLock::new() }
    })
    .custom_method(ours::ViewParams::NAME, Backend::view)
    .custom_method(ours::MirParams::NAME, Backend::mir)
    .custom_method(ours::CounterpartsParams::NAME, Backend::counterparts)
    .custom_method(ours::CfgParams::NAME, Backend::cfg)
    .custom_method(ours::FunctionsParams::NAME, Backend::functions)
    .custom_method(ours::ExplainParams::NAME, Backend::explain)
    .custom_method(ours::RunParams::NAME, Backend::run)
    .custom_method(ours::DiffParams::NAME, Backend::diff)
    .custom_method(ours::CompareParams::NAME, Backend::compare)
    .custom_method(ours::ReduceParams::NAME, Backend::reduce)
    .custom_method(ours::FollowParams::NAME, Backend::follow)
    .finish()
}

impl Backend {
    async fn view(&self, params: ours::ViewParams) -> Result<ours::ViewResult> {
        views::view(&self.session, params).await
    }

    async fn mir(&self, params: ours::MirParams) -> Result<ours::Mir> {
        self.session.demand(&params.text_document.uri, |request| Ok(views::mir(request))).await
    }

    async fn counterparts(&self, params: ours::CounterpartsParams) -> Result<ours::Counterparts> {
        let (uri, session) = (params.text_document.uri.clone(), self.session.clone());
        self.session.demand(&uri, move |request| compiled::counterparts(request, &session, &params)).await
    }

    async fn cfg(&self, params: ours::CfgParams) -> Result<ours::Cfg> {
        self.session
            .demand(&params.text_document.uri.clone(), move |request| graph::cfg(request, &params))
            .await
    }

    async fn functions(&self, params: ours::FunctionsParams) -> Result<ours::Functions> {
        self.session.demand(&params.text_document.uri, |request| Ok(symbols::functions(request))).await
    }

    async fn explain(&self, params: ours::ExplainParams) -> Result<ours::Explanation> {
        views::explain(&params)
    }

    async fn run(&self, params: ours::RunParams) -> Result<ours::RunResult> {
        self.session
            .demand_in(&RUNS, &params.text_document.uri.clone(), move |request| run::run(request, &params))
            .await
    }

    async fn diff(&self, params: ours::DiffParams) -> Result<ours::DiffResult> {
        diff::diff(&self.session, params).await
    }

    async fn compare(&self, params: ours::CompareParams) -> Result<ours::CompareResult> {
        compare::compare(&self.session, params).await
    }

    async fn reduce(&self, params: ours::ReduceParams) -> Result<ours::Reduced> {
        reduce::reduce(&self.session, params).await
    }

    async fn follow(&self, params: ours::FollowParams) {
        self.session.lock().follow(params.uris);
    }

    /// For a question about a place in a source. It does not wait for a compile, and has no answer without one.
    async fn in_source<T: Send + 'static>(
        &self,
        uri: &Uri,
        handler: impl FnOnce(&Request, &SourceFile<'_>) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(mir) = self.session.lock().mir_of(uri) else { return Ok(None) };
        let (uri, session) = (uri.clone(), self.session.clone());
        let answer = move |request: &Request| handler(request, &SourceFile::named(request, &session, &uri)?);
        Ok(self.session.handle(mir, answer).await?.flatten())
    }
}

/// The workspace's folders, from whichever field the client's version of the protocol has.
#[expect(deprecated, reason = "older clients send only `rootUri` or `rootPath`")]
fn initial_folders(params: &InitializeParams) -> Vec<PathBuf> {
    match (params.workspace_folders.as_deref(), &params.root_uri) {
        (Some(folders @ [_, ..]), _) => folder_paths(folders),
        (_, Some(uri)) => file_path(uri).into_iter().collect(),
        (_, None) => params.root_path.iter().filter_map(|path| std::path::absolute(path).ok()).collect(),
    }
}

fn folder_paths(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| file_path(&folder.uri)).collect()
}

/// Methods start in the order of their messages, so each changes state before its first `await`.
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let folders = self.initial_folders.get_or_init(|| initial_folders(&params));
        let client = params.client_info.map(|client| client.name);
        tracing::info!(
            client,
            ?folders,
            "{} {} has started",
            env!("CARGO_PKG_NAME"),
            env!("CARGO_PKG_VERSION")
        );
        let abilities = Abilities::new(params.capabilities);
        self.session.lock().set_abilities(abilities);
        if let Some(process_id) = params.process_id {
            Arc::clone(&self.lifetime).follow_client(process_id);
        }
        self.configurator.initialize(params.initialization_options.unwrap_or_default());
        Ok(InitializeResult {
            capabilities: capabilities(abilities),
            server_info: Some(ServerInfo {
                name: env!("CARGO_PKG_NAME").to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
            ..InitializeResult::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.configurator.pull();
        let added = self.initial_folders.get().cloned().unwrap_or_default();
        self.session.lock().change_folders(added, &[]);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let (added, removed) = (folder_paths(&params.event.added), folder_paths(&params.event.removed));
        self.session.lock().change_folders(added, &removed);
    }

    async fn shutdown(&self) -> Result<()> {
        self.lifetime.note_shutdown();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.configurator.changed(&params.settings);
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.session.lock().open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session.lock().change(params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.session.lock().save(&params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session.lock().close(params.text_document.uri);
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        if source_path(&uri).is_some() {
            return Ok(Some(reduce::actions(&params.context, self.session.editor().abilities)));
        }
        self.session.query(&uri, move |request| code_actions::code_actions(request, &params)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        if source_path(&at.text_document.uri).is_some() {
            let hover =
                move |request: &Request, file: &SourceFile<'_>| compiled::hover(request, file, at.position);
            return self.in_source(&at.text_document.uri, hover).await;
        }
        self.session.query(&at.text_document.uri, move |request| hover::hover(request, at.position)).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        let (source, abilities) = self.session.typed(&at.text_document.uri);
        if let Some(source) = source {
            return ANSWERS.run(move |_| typed::definition(&source, at.position, abilities)).await;
        }
        self.session
            .query(&at.text_document.uri, move |request| navigation::definition(request, at.position))
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (at, with_definition) = (params.text_document_position, params.context.include_declaration);
        self.session
            .query(&at.text_document.uri, move |request| {
                Some(navigation::references(request, at.position, with_definition))
            })
            .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.session
            .query(&at.text_document.uri, move |request| Some(navigation::highlights(request, at.position)))
            .await
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.session
            .attempt(&at.text_document.uri, move |request| navigation::prepare_rename(request, at.position))
            .await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let (at, name) = (params.text_document_position, params.new_name);
        self.session
            .attempt(&at.text_document.uri, move |request| navigation::rename(request, at.position, &name))
            .await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let (source, abilities) = self.session.typed(&params.text_document.uri);
        if let Some(source) = source {
            return ANSWERS.run(move |_| typed::symbols(&source, abilities)).await;
        }
        let Ok(document) = self.session.mir(&params.text_document.uri).await else { return Ok(None) };
        self.session.handle(document, symbols::symbols).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        let (open, closed) = self.session.lock().everything();
        let encoding = self.session.editor().abilities.encoding;
        ANSWERS.run(move |_| Some(symbols::in_workspace(&params.query, &open, closed, encoding).into())).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        let at = params.text_document_position_params;
        self.session.query(&at.text_document.uri, move |request| calls::prepare(request, at.position)).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        let document = self.session.mir(&params.item.uri).await?;
        self.session.handle(document, move |request| calls::incoming(request, &params.item)).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        let document = self.session.mir(&params.item.uri).await?;
        self.session.handle(document, move |request| calls::outgoing(request, &params.item)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let hints = move |request: &_| Some(inlay_hints::inlay_hints(request, params.range));
        self.session.query(&params.text_document.uri, hints).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = params.text_document_position;
        self.session
            .query(&at.text_document.uri, move |request| completion::completion(request, at.position))
            .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let (uri, session) = (&params.text_document.uri, &self.session);
        if !session.settings().code_lens {
            Ok(Some(Vec::new()))
        } else if source_path(uri).is_some() {
            self.in_source(uri, |request, file| Some(lenses::in_source(request, file))).await
        } else {
            session.query(uri, |request| Some(lenses::in_mir(request))).await
        }
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.session, &self.scratch, params).await.map(Some)
    }
}
