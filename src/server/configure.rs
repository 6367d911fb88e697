//! Gets the settings from the client, and puts them into effect.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tower_lsp::ls_types::ConfigurationItem;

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

    pub fn initialize(&self, options: Value) {
        let mut settings = Settings::default();
        settings.overlay(&options).into_iter().for_each(|complaint| self.session.warn(complaint));
        self.session.set_settings(self.initial.get_or_init(|| settings).clone());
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
        settings.overlay(json).into_iter().for_each(|complaint| self.session.warn(complaint));
        if settings != *self.session.settings() {
            self.session.set_settings(settings);
            self.session.refresh_decorations();
        }
    }
}
