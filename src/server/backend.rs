//! The protocol's methods, each handed to the module that does the work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp::jsonrpc::Result;
use tower_lsp::ls_types::*;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::abilities::Abilities;
use super::configure::Configurator;
use super::session::Session;

pub struct Backend {
    pub session: Arc<Session>,
    configurator: Configurator,
    is_shut_down: Arc<AtomicBool>,
}

pub fn service(is_shut_down: Arc<AtomicBool>) -> (LspService<Backend>, ClientSocket) {
    LspService::build(|client| {
        let session = Arc::new(Session::new(client));
        Backend { configurator: Configurator::new(Arc::clone(&session)), session, is_shut_down }
    })
    .finish()
}

fn capabilities(abilities: &Abilities) -> ServerCapabilities {
    ServerCapabilities {
        position_encoding: Some(abilities.encoding.kind()),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..TextDocumentSyncOptions::default()
        })),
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
}
