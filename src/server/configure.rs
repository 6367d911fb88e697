//! Gets the settings from the client, and puts them into effect.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tower_lsp::ls_types::ConfigurationItem;

use super::session::Session;
use super::settings::{SECTION, Settings};
use crate::engine::Mode;

#[derive(Clone)]
pub struct Configurator {
    session: Arc<Session>,
    /// From `initializationOptions`. They hold wherever the client's configuration is silent.
    initial: Arc<OnceLock<Settings>>,
    demanded_mode: Option<Mode>,
}

impl Configurator {
    pub fn new(session: Arc<Session>, demanded_mode: Option<Mode>) -> Self {
        Self { session, initial: Arc::default(), demanded_mode }
    }

    pub fn initialize(&self, options: Value) {
        let settings = self.overlaid(Settings::default(), &options);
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

    fn overlaid(&self, mut settings: Settings, json: &Value) -> Settings {
        settings.overlay(json).into_iter().for_each(|complaint| self.session.warn(complaint));
        Settings { mode: self.demanded_mode.or(settings.mode), ..settings }
    }

    fn apply(&self, json: &Value) {
        let settings = self.overlaid(self.initial.get().cloned().unwrap_or_default(), json);
        if settings != *self.session.settings() {
            self.session.set_settings(settings);
            self.session.refresh_decorations();
        }
    }
}
