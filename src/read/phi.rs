//! The spellings of `phi`.

use super::fields::{self, Fields, Read, expected};
use super::json::Json;
use super::keys;
use super::metadata::type_hint;
use crate::mir::{Op, PhiInput, Spanned};

pub fn read(inst: Fields<'_>) -> Read<Op> {
    let list = |json, block_first| -> Read<Vec<PhiInput>> {
        fields::array(json)?.iter().map(|element| input(element, block_first)).collect()
    };
    let inputs = match inputs_list(inst.json) {
        Some((key, json)) => list(json, keys::is_block_first(key))?,
        None if inst.find(&["pred"]).is_some() => vec![named_input(inst)?],
        None => inst.required(keys::PHI_INPUTS, |json| list(json, false))?,
    };
    let declared =
        inst.find(&["dst_type"]).and_then(|json| Some(Spanned { node: type_hint(json)?, span: json.span }));
    Ok(Op::Phi { inputs, declared })
}

/// A PHI's list of inputs, and its key. One with a single input may have none.
pub fn inputs_list<'j, 'a>(phi: &'j Json<'a>) -> Option<(&'static str, &'j Json<'a>)> {
    keys::PHI_INPUTS.iter().find_map(|&key| Some((key, phi.get(key).filter(|list| !list.is_null())?)))
}

fn input<'a>(json: &'a Json<'a>, block_first: bool) -> Read<PhiInput> {
    let (value, block) = match json.elements() {
        Some([block, value]) if block_first => (value, block),
        Some([value, block]) => (value, block),
        _ if json.members().is_some() => return named_input(Fields::of(json, "PHI input")?),
        _ if block_first => return Err(expected("a pair `[block, value]`", json)),
        _ => return Err(expected("a pair `[value, block]`", json)),
    };
    Ok(PhiInput { value: fields::operand(value)?, block: fields::label(block)? })
}

fn named_input(input: Fields<'_>) -> Read<PhiInput> {
    Ok(PhiInput { value: input.value(keys::VALUE)?, block: input.required(keys::PHI_BLOCK, fields::label)? })
}
