//! The arguments that a user gives a function: an array, or a whole witness as the JSON report gives it.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;

use crate::run::interpret::{Argument, StandIns};

#[derive(Clone, Debug, Default)]
pub struct Given {
    pub arguments: Vec<Argument>,
    /// What a witness puts in the place of the environment, and of libraries.
    pub stand_ins: Option<StandIns>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Witness {
    arguments: Vec<Argument>,
    environment: Option<BTreeMap<String, Argument>>,
    externs: Option<BTreeMap<String, Argument>>,
}

impl FromStr for Given {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fault = |error| format!(r#"{error}; write a JSON array, such as '[3, "ab"]'"#);
        if !text.trim_start().starts_with('{') {
            return Ok(Self { arguments: serde_json::from_str(text).map_err(fault)?, stand_ins: None });
        }
        let Witness { arguments, environment, externs } = serde_json::from_str(text).map_err(fault)?;
        let is_sealed = environment.is_some() || externs.is_some();
        let stand_ins =
            StandIns { variables: environment.unwrap_or_default(), results: externs.unwrap_or_default() };
        Ok(Self { arguments, stand_ins: is_sealed.then_some(stand_ins) })
    }
}
