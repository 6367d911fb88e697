//! MIR written as JSON, in the compiler's own spelling. `--emit json` and the repairs share it.

mod cfg;
mod function;
mod inst;
#[cfg(test)]
mod tests;
mod types;

pub use cfg::BlockSummary;
pub use function::{NamedLines, Written};
pub use inst::inst;
pub use types::type_of;

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::mir::Declarations;
use crate::read::uses_handles;

/// The text of a module, laid out as the compiler does it.
pub fn module(functions: &[Written<'_>], declarations: &Declarations) -> String {
    let module = Module { functions, declarations };
    serde_json::to_string_pretty(&module).expect("every key is a string") + "\n"
}

struct Module<'a> {
    functions: &'a [Written<'a>],
    declarations: &'a Declarations,
}

/// A list whose elements are made as they are written, so that no tree of the whole module is held.
struct Each<I>(I);

impl<I: Iterator<Item = Value> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone().map(sorted))
    }
}

impl Serialize for Module<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Declarations { classes, tables, exact_fields, tolerates_null: _, has_exact_arities: _ } =
            self.declarations;
        let classes = classes.iter().map(|(name, fields)| {
            let mut class =
                json!({"name": name.as_str(), "fields": fields.iter().map(|field| field.as_str()).collect::<Value>()});
            let typed = fields.iter().filter_map(|field| {
                let exact = exact_fields.get(&(name.clone(), field.clone()))?;
                Some(json!({"name": field.as_str(), "declared_type": exact.name()}))
            });
            let typed: Vec<_> = typed.collect();
            if !typed.is_empty() {
                class["field_decls"] = typed.into();
            }
            class
        });
        let tables = tables.iter().map(|(symbol, table)| {
            json!({
                "source_name": inst::source_name(symbol), "symbol": symbol.as_str(), "values": table.values,
                "element": inst::TABLE_ELEMENT, "align": inst::TABLE_ALIGN, "linkage": "private", "unnamed_addr": true,
            })
        });
        let records = Each(self.functions.iter().map(|written| cfg::record(written.function)));
        let implies_handles = self.functions.iter().any(|written| uses_handles(written.function));
        let functions = self
            .functions
            .iter()
            .map(|&written| function::function(written, self.declarations, implies_handles));

        let mut root = serializer.serialize_map(None)?;
        root.serialize_entry("capabilities", &["unified_call", "phi", "effects", "callee_typing"])?;
        root.serialize_entry("cfg", &BTreeMap::from([("functions", records)]))?;
        root.serialize_entry("functions", &Each(functions))?;
        root.serialize_entry("schema_version", "1.0")?;
        root.serialize_entry("static_data_plans", &Each(tables))?;
        root.serialize_entry("user_box_decls", &Each(classes))?;
        root.end()
    }
}

fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}
