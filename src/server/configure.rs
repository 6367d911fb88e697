//! Gets the settings from the client, and puts them into effect.

use std::sync::{Arc, Mutex, OnceLock};

use serde_json::Value;
use tower_lsp::ls_types::ConfigurationItem;

use super::session::Shared;
use super::settings::{SECTION, Settings};
use crate::engine::Mode;
use crate::sync::lock;

pub struct Configurator {
    session: Shared,
    /// From `initializationOptions`. They hold wherever the client's configuration is silent.
    initial: OnceLock<Settings>,
    demanded_mode: Option<Mode>,
    /// What was wrong with the last configuration, and has been said.
    complaints: Mutex<Vec<String>>,
}

impl Configurator {
    pub fn new(session: Shared, demanded_mode: Option<Mode>) -> Arc<Self> {
        Arc::new(Self { session, initial: OnceLock::new(), demanded_mode, complaints: Mutex::default() })
    }

    pub fn initialize(&self, options: Value) {
        let settings =
            self.overlaid(Settings { demanded_mode: self.demanded_mode, ..Settings::default() }, &options);
        self.session.lock().set_settings(self.initial.get_or_init(|| settings).clone());
    }

    /// Some clients send the settings, and some only say that there are new ones to ask for.
    pub fn changed(self: &Arc<Self>, json: &Value) {
        if json.as_object().is_some_and(|settings| !settings.is_empty()) {
            self.apply(json)
        } else {
            self.pull()
        }
    }

    pub fn pull(self: &Arc<Self>) {
        let (this, editor) = (Arc::clone(self), self.session.editor());
        if !editor.abilities.configuration {
            return;
        }
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
            let sections = editor.client.configuration(vec![item]).await.unwrap_or_default();
            if let Some(json) = sections.first().filter(|json| !json.is_null()) {
                this.apply(json);
            }
        });
    }

    fn overlaid(&self, mut settings: Settings, json: &Value) -> Settings {
        let complaints = settings.overlay(json);
        let said = std::mem::replace(&mut *lock(&self.complaints), complaints.clone());
        let editor = self.session.editor();
        complaints.into_iter().filter(|complaint| !said.contains(complaint)).for_each(|new| editor.warn(new));
        settings
    }

    fn apply(&self, json: &Value) {
        let settings = self.overlaid(self.initial.get().cloned().unwrap_or_default(), json);
        if settings != *self.session.settings() {
            self.session.lock().set_settings(settings);
            self.session.editor().refresh_decorations();
        }
    }
}
