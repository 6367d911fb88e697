//! Gets the settings from the client, and puts them into effect.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tower_lsp::ls_types::{ConfigurationItem, MessageType};

use super::session::Session;
use super::settings::{SECTION, Settings};

#[derive(Clone)]
pub struct Configurator {
    session: Arc<Session>,
    /// From `initializationOptions`. They hold wherever the client's configuration is silent.
    initial: Arc<OnceLock<Settings>>,
}

impl Configurator {
    pub fn new(session: Arc<Session>) -> Self {
        Self { session, initial: Arc::default() }
    }

    pub async fn initialize(&self, options: Value) {
        let mut settings = Settings::default();
        let complaints = settings.overlay(&options);
        self.session.set_settings(self.initial.get_or_init(|| settings).clone());
        complain(&self.session, complaints).await;
    }

    /// Some clients send the settings, and some only say that there are new ones to ask for.
    pub fn changed(&self, json: &Value) {
        match json.as_object().is_some_and(|settings| !settings.is_empty()) {
            true => self.apply(json),
            false => self.pull(),
        }
    }

    pub fn pull(&self) {
        if !self.session.abilities().has("/workspace/configuration") {
            return;
        }
        let this = self.clone();
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
            let sections = this.session.client.configuration(vec![item]).await.unwrap_or_default();
            if let Some(json) = sections.first().filter(|json| !json.is_null()) {
                this.apply(json);
            }
        });
    }

    fn apply(&self, json: &Value) {
        let mut settings = self.initial.get().cloned().unwrap_or_default();
        let complaints = settings.overlay(json);
        let has_changed = self.session.set_settings(settings);
        let session = Arc::clone(&self.session);
        tokio::spawn(async move {
            complain(&session, complaints).await;
            // A client that fails to refresh shows the old hints a little longer, which does no harm.
            if has_changed && session.abilities().has("/workspace/inlayHint/refreshSupport") {
                let _ = session.client.inlay_hint_refresh().await;
            }
            if has_changed && session.abilities().has("/workspace/codeLens/refreshSupport") {
                let _ = session.client.code_lens_refresh().await;
            }
        });
    }
}

async fn complain(session: &Session, complaints: Vec<String>) {
    for complaint in complaints {
        session.client.show_message(MessageType::WARNING, complaint).await;
    }
}
