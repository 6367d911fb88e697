//! Generates the extension's types, and sees that its copy is current.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::*;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode/src/protocol/generated.ts");
const HEAD: &str = r#"// Generated from src/server/protocol by `UPDATE_DOCS=1 cargo test typescript`.

import type { Diagnostic, Location, Position, Range, TextDocumentIdentifier } from "vscode-languageclient";
"#;

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.by_name.insert(T::ident(&self.config), text).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

impl Declarations {
    fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    fn request<P: Method + TS + 'static, R: TS + 'static>(&mut self) -> String {
        format!("  {:?}: [{}, {}];\n", P::NAME, self.name::<P>(), self.name::<R>())
    }

    fn notification<P: Method + TS + 'static>(&mut self) -> String {
        format!("  {:?}: {};\n", P::NAME, self.name::<P>())
    }
}

fn generate() -> String {
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    types.visit::<EmitResult>();
    types.visit::<Remedy>();
    let requests = [
        types.request::<ViewParams, ViewResult>(),
        types.request::<MirParams, Mir>(),
        types.request::<CounterpartsParams, Counterparts>(),
        types.request::<CfgParams, Cfg>(),
        types.request::<FunctionsParams, Functions>(),
        types.request::<ExplainParams, Explanation>(),
        types.request::<RunParams, RunResult>(),
        types.request::<DiffParams, DiffResult>(),
        types.request::<CompareParams, CompareResult>(),
        types.request::<ReduceParams, Reduced>(),
    ];
    let notifications = [
        types.notification::<Status>(),
        types.notification::<Output>(),
        types.notification::<FollowParams>(),
    ];
    let text = format!(
        "{HEAD}\n/** The parameters and the result of each request. */\nexport interface Requests {{\n{}}}\n\n\
         export interface Notifications {{\n{}}}\n{}",
        requests.concat(),
        notifications.concat(),
        String::from_iter(types.by_name.into_values())
    );
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[test]
fn the_extension_has_the_current_types() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PATH, generate()).unwrap();
    }
    let is_current = std::fs::read_to_string(PATH).unwrap() == generate();
    assert!(is_current, "{PATH} is out of date: run `UPDATE_DOCS=1 cargo test typescript`");
}
