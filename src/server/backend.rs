//! The protocol's methods, each handed to the module that does the work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::ls_types::*;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::abilities::Abilities;
use super::configure::Configurator;
use super::handlers::{commands, completion, hover, inlay_hints, lenses, navigation, symbols, views};
use super::session::Session;

pub struct Backend {
    pub session: Arc<Session>,
    configurator: Configurator,
    scratch: commands::Scratch,
    is_shut_down: Arc<AtomicBool>,
}

pub fn service(is_shut_down: Arc<AtomicBool>) -> (LspService<Backend>, ClientSocket) {
    LspService::build(|client| {
        let session = Arc::new(Session::new(client));
        Backend {
            configurator: Configurator::new(Arc::clone(&session)),
            scratch: Default::default(),
            session,
            is_shut_down,
        }
    })
    .custom_method("nyllvm/view", Backend::view)
    .custom_method("nyllvm/cfg", Backend::cfg)
    .custom_method("nyllvm/explain", Backend::explain)
    .custom_method("nyllvm/run", Backend::run)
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
}

fn capabilities(abilities: &Abilities) -> ServerCapabilities {
    ServerCapabilities {
        position_encoding: Some(abilities.encoding.kind()),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..TextDocumentSyncOptions::default()
        })),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(match abilities.has("/textDocument/rename/prepareSupport") {
            true => OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            }),
            false => OneOf::Left(true),
        }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["\"", ":", "["].map(str::to_owned).into()),
            ..CompletionOptions::default()
        }),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::COMMANDS.map(str::to_owned).into(),
            ..ExecuteCommandOptions::default()
        }),
        ..ServerCapabilities::default()
    }
}

/// Methods start in the order of their messages, so each changes state before its first `await`.
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.session.set_abilities(Abilities::new(&params.capabilities));
        self.configurator.initialize(params.initialization_options.unwrap_or_default()).await;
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
    }

    async fn shutdown(&self) -> Result<()> {
        self.is_shut_down.store(true, Ordering::Relaxed);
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
