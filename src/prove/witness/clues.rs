//! What a run shows of the input that it wanted, as in Aschermann and others ("REDQUEEN", 2019).

use crate::analysis::Target;
use crate::analysis::builtins::{Builtin, Function};
use crate::mir::{Kinds, Name, Op};
use crate::run::interpret::{Argument, FrameView, Value};

/// A longer string is no keyword.
const LONGEST_STRING: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Clue {
    /// Two values were compared.
    Compared(Argument, Argument),
    /// This was looked for in a string.
    Sought(String),
    /// A box of this class had no such field; or, without a class, a map no such key.
    Missing(Option<Name>, String),
    /// This value was used as if it were of one of these kinds, and if a box, of this class.
    Misused(Argument, Kinds, Option<Name>),
    /// A field was read from this value, which is no object.
    NoObject(Argument, Name),
    Variable(String),
    Extern(Name),
}

/// What the instruction that comes next tells.
pub fn clue(frame: FrameView<'_, '_>) -> Option<Clue> {
    let (op, target) = (&frame.inst()?.op, frame.analysis().targets.get(frame.site()));
    if !matches!(
        op,
        Op::Compare { .. } | Op::Binary { .. } | Op::Branch { .. } | Op::FieldGet { .. } | Op::Call { .. }
    ) {
        return None;
    }
    let operands = frame.operands();
    let (first, last) = (operands.first().map(|it| it.1), operands.last().map(|it| it.1));
    let text =
        |value: Option<&Value>| if let Argument::String(text) = scalar(value?)? { Some(text) } else { None };
    match (op, target) {
        (_, Some(Target::Library { name, .. })) => Some(Clue::Extern(name.clone())),
        (_, Some(Target::Builtin(Builtin::Function(Function::EnvGet)))) => text(first).map(Clue::Variable),
        (Op::Compare { .. }, _) => Some(Clue::Compared(scalar(first?)?, scalar(last?)?)),
        (Op::Binary { .. } | Op::Branch { .. }, _)
            if [first?, last?].iter().any(|it| it.kind() == Kinds::NULL) =>
        {
            Some(Clue::Misused(Argument::Null, Kinds::INTEGER.or(Kinds::STRING), None))
        }
        (Op::FieldGet { field, .. }, _) => Some(match scalar(first?) {
            Some(value) => Clue::NoObject(value, field.clone()),
            None => Clue::Missing(first?.class().cloned(), field.to_string()),
        }),
        (_, Some(Target::Method { dispatch, .. })) => {
            let receiver = first?.kind();
            let kinds = dispatch.receivers();
            let argument = operands.get(1 + usize::from(dispatch.repeats_receiver)).map(|it| it.1);
            match receiver {
                _ if !kinds.may_be(receiver) => {
                    Some(Clue::Misused(scalar(first?)?, kinds, dispatch.overrides.keys().next().cloned()))
                }
                Kinds::STRING => text(argument).map(Clue::Sought),
                Kinds::MAP | Kinds::BOX => Some(Clue::Missing(first?.class().cloned(), text(argument)?)),
                _ => None,
            }
        }
        _ => None,
    }
}

fn scalar(value: &Value) -> Option<Argument> {
    Some(match value {
        Value::Null => Argument::Null,
        Value::Integer(number) => Argument::Integer(*number),
        Value::Bool(truth) => Argument::Bool(*truth),
        Value::Float(number) if number.is_finite() => Argument::Float(*number),
        Value::String(text) if text.len() <= LONGEST_STRING => Argument::String(str::to_owned(text)),
        Value::Float(_) | Value::String(_) | Value::Native(_) | Value::Object(_) => return None,
    })
}
