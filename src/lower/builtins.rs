//! The support helper that implements each built-in.

use crate::analysis::builtins::{
    AnyMethod, ArrayMethod, Builtin, ConsoleMethod, Constructor, Function, MapMethod, StringMethod,
};

/// A helper takes the receiver, the arguments and the place. That of a method which several kinds
/// have serves them all.
pub fn helper(builtin: Builtin) -> &'static str {
    use Builtin::{Any, Array, Console, Map, New, String};
    match builtin {
        Builtin::Function(function) => function_helper(function),
        New(Constructor::Array) => "ny.array.new",
        New(Constructor::Map) => "ny.map.new",
        New(Constructor::Console) => unreachable!("the console is a constant"),
        New(Constructor::String) => "ny.new.string",
        New(Constructor::Integer) => "ny.new.integer",
        New(Constructor::Bool) => "ny.new.bool",
        New(Constructor::Float) => "ny.new.float",
        Any(AnyMethod::ToString) => "ny.method.toString.0",
        Any(AnyMethod::Stringify) => "ny.method.stringify.0",
        Any(AnyMethod::GetField) => "ny.method.getField.1",
        Any(AnyMethod::SetField) => "ny.method.setField.2",
        String(StringMethod::Length) | Array(ArrayMethod::Length) | Map(MapMethod::Length) => {
            "ny.method.length.0"
        }
        String(StringMethod::IsEmpty) | Array(ArrayMethod::IsEmpty) | Map(MapMethod::IsEmpty) => {
            "ny.method.isEmpty.0"
        }
        String(StringMethod::IndexOf) | Array(ArrayMethod::IndexOf) => "ny.method.indexOf.1",
        String(StringMethod::Contains) | Array(ArrayMethod::Contains) => "ny.method.contains.1",
        String(StringMethod::IndexOfFrom) => "ny.method.indexOf.2",
        String(StringMethod::IndexOfAfterRepeat) => "ny.method.indexOfAfterRepeat.1",
        String(StringMethod::LastIndexOf) => "ny.method.lastIndexOf.1",
        String(StringMethod::LastIndexOfFrom) => "ny.method.lastIndexOf.2",
        String(StringMethod::LastIndexOfAfterRepeat) => "ny.method.lastIndexOfAfterRepeat.1",
        String(StringMethod::StartsWith) => "ny.method.startsWith.1",
        String(StringMethod::EndsWith) => "ny.method.endsWith.1",
        String(StringMethod::SubstringFrom) => "ny.method.substring.1",
        String(StringMethod::Substring) => "ny.method.substring.2",
        String(StringMethod::CharCodeAt) => "ny.method.charCodeAt.1",
        String(StringMethod::Concat) => "ny.method.concat.1",
        String(StringMethod::Replace) => "ny.method.replace.2",
        String(StringMethod::Trim) => "ny.method.trim.0",
        String(StringMethod::ToUpper) => "ny.method.toUpper.0",
        String(StringMethod::ToLower) => "ny.method.toLower.0",
        String(StringMethod::Split) => "ny.method.split.1",
        Array(ArrayMethod::Get) | Map(MapMethod::Get) => "ny.method.get.1",
        Array(ArrayMethod::Set) | Map(MapMethod::Set) => "ny.method.set.2",
        Array(ArrayMethod::Has) | Map(MapMethod::Has) => "ny.method.has.1",
        Array(ArrayMethod::Remove) | Map(MapMethod::Remove) => "ny.method.remove.1",
        Array(ArrayMethod::Clear) | Map(MapMethod::Clear) | Console(ConsoleMethod::Clear) => {
            "ny.method.clear.0"
        }
        Array(ArrayMethod::Push) => "ny.method.push.1",
        Array(ArrayMethod::Pop) => "ny.method.pop.0",
        Array(ArrayMethod::Insert) => "ny.method.insert.2",
        Array(ArrayMethod::Join) => "ny.method.join.1",
        Array(ArrayMethod::Sort) => "ny.method.sort.0",
        Array(ArrayMethod::Reverse) => "ny.method.reverse.0",
        Array(ArrayMethod::Slice) => "ny.method.slice.2",
        Map(MapMethod::Keys) => "ny.method.keys.0",
        Map(MapMethod::Values) => "ny.method.values.0",
        Console(ConsoleMethod::Log) => "ny.method.log.1",
        Console(ConsoleMethod::Warn) => "ny.method.warn.1",
        Console(ConsoleMethod::Error) => "ny.method.error.1",
    }
}

fn function_helper(function: Function) -> &'static str {
    match function {
        Function::PrintLine => "ny.fn.print.0",
        Function::Print => "ny.fn.print.1",
        Function::Warn => "ny.fn.warn.1",
        Function::Error => "ny.fn.error.1",
        Function::Trace => "ny.fn.trace.1",
        Function::ReadLine => "ny.fn.readLine.0",
        Function::Exit => "ny.fn.exit.0",
        Function::ExitWith => "ny.fn.exit.1",
        Function::Panic => "ny.fn.panic.0",
        Function::PanicWith => "ny.fn.panic.1",
        Function::EnvGet => "ny.fn.env.get.1",
        Function::EnvSet => "ny.fn.env.set.2",
        Function::Argv => "ny.fn.env.argv.0",
        Function::NowMs => "ny.fn.env.now_ms.0",
        Function::FutureNew => "ny.fn.env.future.new.1",
        Function::FutureSet => "ny.fn.env.future.set.2",
        Function::FutureAwait => "ny.fn.env.future.await.1",
        Function::FutureDelay => "ny.fn.env.future.delay.1",
        Function::Concat => "ny.fn.nyash.string.concat_hh.2",
        Function::Concat3 => "ny.fn.nyash.string.concat3_hhh.3",
        Function::Insert => "ny.fn.nyash.string.insert_hsi.3",
        Function::Substring => "ny.fn.nyash.string.substring_hii.3",
        Function::SubstringLength => "ny.fn.nyash.string.substring_len_hii.3",
        Function::SubstringConcat => "ny.fn.nyash.string.substring_concat_hhii.4",
        Function::SubstringConcat3 => "ny.fn.nyash.string.substring_concat3_hhhii.5",
    }
}
