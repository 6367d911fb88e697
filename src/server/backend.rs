//! The protocol's methods, each handed to the module that does the work.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::ls_types::*;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::abilities::Abilities;
use super::capabilities::capabilities;
use super::configure::Configurator;
use super::handlers::{
    code_actions, commands, completion, hover, inlay_hints, lenses, navigation, run, symbols, views,
};
use super::lifetime::Lifetime;
use super::session::{Session, file_path};
use super::transport;
use super::workspace::News;
use crate::engine::Mode;

pub struct Backend {
    pub session: Arc<Session>,
    configurator: Configurator,
    scratch: commands::Scratch,
    lifetime: Arc<Lifetime>,
    /// Held back until `initialized`, before which nothing may be published.
    initial_folders: OnceLock<Vec<PathBuf>>,
}

pub fn service(
    lifetime: Arc<Lifetime>,
    background: ThreadPool,
    demanded_mode: Option<Mode>,
) -> (LspService<Backend>, ClientSocket) {
    LspService::build(|client| {
        let session = Session::start(client, background);
        Backend {
            configurator: Configurator::new(Arc::clone(&session), demanded_mode),
            scratch: Default::default(),
            session,
            lifetime,
            initial_folders: OnceLock::new(),
        }
    })
    .custom_method("nyllvm/view", Backend::view)
    .custom_method("nyllvm/cfg", Backend::cfg)
    .custom_method("nyllvm/explain", Backend::explain)
    .custom_method("nyllvm/run", Backend::run)
    .custom_method(transport::MALFORMED, Backend::refuse)
    .finish()
}

impl Backend {
    async fn view(&self, params: views::ViewParams) -> Result<views::View> {
        let views::ViewParams { text_document, kind, function } = params;
        self.session
            .demand(&text_document.uri, move |request| views::view(request, kind, function.as_deref()))
            .await
    }

    async fn cfg(&self, params: views::CfgParams) -> Result<Value> {
        self.session
            .demand(&params.text_document.uri, move |request| views::cfg(request, &params.function))
            .await
    }

    async fn explain(&self, params: views::ExplainParams) -> Result<Value> {
        views::explain(&params)
    }

    async fn run(&self, params: run::RunParams) -> Result<run::RunResult> {
        run::run(&self.session, params).await
    }

    async fn refuse(&self, error: Error) -> Result<()> {
        Err(error)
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
        self.session.set_abilities(Abilities::new(&params.capabilities));
        self.initial_folders.get_or_init(|| initial_folders(&params));
        if let Some(process_id) = params.process_id {
            let lifetime = Arc::clone(&self.lifetime);
            tokio::spawn(async move { lifetime.follow_client(process_id).await });
        }
        self.configurator.initialize(params.initialization_options.unwrap_or_default());
        Ok(InitializeResult {
            capabilities: capabilities(&self.session.abilities()),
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
        self.session.workspace.tell(News::Folders { added, removed: Vec::new() });
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let (added, removed) = (folder_paths(&params.event.added), folder_paths(&params.event.removed));
        self.session.workspace.tell(News::Folders { added, removed });
    }

    async fn shutdown(&self) -> Result<()> {
        self.lifetime.note_shutdown();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.configurator.changed(&params.settings);
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.session.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session.change(params.text_document.uri, params.text_document.version, params.content_changes);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session.close(&params.text_document.uri);
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        self.session.query(&uri, move |request| code_actions::code_actions(request, &params)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.session.query(&at.text_document.uri, move |request| hover::hover(request, at.position)).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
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
        self.session.query(&params.text_document.uri, |request| Some(symbols::symbols(request))).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.session
            .query(&params.text_document.uri, move |request| {
                Some(inlay_hints::inlay_hints(request, params.range))
            })
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = params.text_document_position;
        self.session
            .query(&at.text_document.uri, move |request| completion::completion(request, at.position))
            .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.session.query(&params.text_document.uri, |request| Some(lenses::lenses(request))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.session, &self.scratch, params).await.map(Some)
    }
}
