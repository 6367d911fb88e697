//! The helper that implements each built-in, and what a call of it means for memory.

use crate::analysis::builtins::{
    AnyMethod, ArrayMethod, BoxMethod, Builtin, ConsoleMethod, Constructor, FileMethod, Function, MapMethod,
    PathMethod, RawFunction, StringMethod,
};

/// A helper takes the receiver, which it checks, the arguments, and the place if it can stop.
pub struct Implementation {
    pub helper: &'static str,
    /// For one that cuts a string: the helper whose result may share a string of any size.
    pub view: Option<&'static str>,
    pub garbage: Garbage,
    /// Whether it neither stores nor returns a string that it is given, so that a view will do.
    pub only_looks: bool,
}

/// When calling a built-in over and over can fill the heap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Garbage {
    /// Growing a container does not count: it leaves no more behind than it keeps.
    Never,
    /// When the first argument has to be turned into text.
    ForText,
    /// The same, but an integer need not be.
    ForKey,
    /// When the first argument is no integer, and so may be copied.
    ForNewKey,
    Always,
}

use Garbage::{Always, ForKey, ForNewKey, ForText, Never};

const fn looks(helper: &'static str, garbage: Garbage) -> Implementation {
    Implementation { helper, view: None, garbage, only_looks: true }
}

const fn keeps(helper: &'static str, garbage: Garbage) -> Implementation {
    Implementation { only_looks: false, ..looks(helper, garbage) }
}

const fn cuts(helper: &'static str, view: &'static str) -> Implementation {
    Implementation { view: Some(view), ..looks(helper, Always) }
}

pub fn implementation(builtin: Builtin) -> Implementation {
    match builtin {
        Builtin::Function(function) => of_function(function),
        Builtin::String(method) => of_string_method(method),
        Builtin::Array(method) => of_array_method(method),
        Builtin::Map(method) => of_map_method(method),
        Builtin::Raw(function) => of_raw_function(function),
        Builtin::File(method) => of_file_method(method),
        Builtin::Path(method) => of_path_method(method),
        Builtin::Box(BoxMethod::Has) => looks("ny.box_has", ForText),
        Builtin::Box(BoxMethod::Size) => looks("ny.box_size", Never),
        Builtin::New(Constructor::File) => looks("ny.file_new", Always),
        Builtin::New(Constructor::Path) => looks("ny.path_new", Never),
        Builtin::New(Constructor::Null) => looks("ny.null_new", Never),
        Builtin::New(Constructor::Array) => looks("ny.array_new", Always),
        Builtin::New(Constructor::Map) => looks("ny.map_new", Always),
        Builtin::New(Constructor::Console) => looks("ny.console_new", Never),
        Builtin::New(Constructor::String) => keeps("ny.string_new", Never),
        Builtin::New(Constructor::Integer) => looks("ny.integer_new", Never),
        Builtin::New(Constructor::Bool) => looks("ny.bool_new", Never),
        Builtin::New(Constructor::Float) => looks("ny.float_new", Never),
        Builtin::Any(AnyMethod::ToString) => keeps("ny.any_to_string", Always),
        Builtin::Any(AnyMethod::Stringify) => looks("ny.any_stringify", Always),
        Builtin::Any(AnyMethod::GetField) => looks("ny.any_get_field", ForText),
        Builtin::Any(AnyMethod::SetField) => keeps("ny.any_set_field", ForNewKey),
        Builtin::Console(ConsoleMethod::Log) => looks("ny.console_log", ForKey),
        Builtin::Console(ConsoleMethod::Warn) => looks("ny.console_warn", ForKey),
        Builtin::Console(ConsoleMethod::Error) => looks("ny.console_error", ForKey),
        Builtin::Console(ConsoleMethod::Clear) => looks("ny.console_clear", Never),
    }
}

fn of_string_method(method: StringMethod) -> Implementation {
    match method {
        StringMethod::Length => looks("ny.string_length", Never),
        StringMethod::IsEmpty => looks("ny.string_is_empty", Never),
        StringMethod::IndexOf => looks("ny.string_index_of", ForText),
        StringMethod::IndexOfFrom => looks("ny.string_index_of_from", ForText),
        StringMethod::IndexOfAfterRepeat => looks("ny.string_index_of_after_repeat", ForKey),
        StringMethod::LastIndexOf => looks("ny.string_last_index_of", ForText),
        StringMethod::LastIndexOfFrom => looks("ny.string_last_index_of_from", ForText),
        StringMethod::LastIndexOfAfterRepeat => looks("ny.string_last_index_of_after_repeat", ForKey),
        StringMethod::Contains => looks("ny.string_contains", ForText),
        StringMethod::StartsWith => looks("ny.string_starts_with", ForText),
        StringMethod::EndsWith => looks("ny.string_ends_with", ForText),
        StringMethod::SubstringFrom => cuts("ny.string_substring_from", "ny.string_substring_from_view"),
        StringMethod::Substring => cuts("ny.string_substring", "ny.string_substring_view"),
        StringMethod::Trim => cuts("ny.string_trim", "ny.string_trim_view"),
        StringMethod::CharCodeAt => looks("ny.string_char_code_at", Never),
        StringMethod::Concat => looks("ny.string_concat", Always),
        StringMethod::Replace => looks("ny.string_replace", Always),
        StringMethod::ToUpper => looks("ny.string_to_upper", Always),
        StringMethod::ToLower => looks("ny.string_to_lower", Always),
        StringMethod::Split => looks("ny.string_split", Always),
    }
}

fn of_array_method(method: ArrayMethod) -> Implementation {
    match method {
        ArrayMethod::Length => looks("ny.array_length", Never),
        ArrayMethod::IsEmpty => looks("ny.array_is_empty", Never),
        ArrayMethod::IndexOf => looks("ny.array_index_of", Never),
        ArrayMethod::Contains => looks("ny.array_contains", Never),
        ArrayMethod::Get => looks("ny.array_get", Never),
        ArrayMethod::Set => keeps("ny.array_set", Never),
        ArrayMethod::Has => looks("ny.array_has", Never),
        ArrayMethod::Remove => looks("ny.array_remove", Always),
        ArrayMethod::Clear => looks("ny.array_clear", Always),
        ArrayMethod::Push => keeps("ny.array_push", Never),
        ArrayMethod::Pop => looks("ny.array_pop", Never),
        ArrayMethod::Insert => keeps("ny.array_insert", Never),
        ArrayMethod::Join => looks("ny.array_join", Always),
        ArrayMethod::Sort => looks("ny.array_sort", Always),
        ArrayMethod::Reverse => looks("ny.array_reverse", Never),
        ArrayMethod::Slice => looks("ny.array_slice", Always),
    }
}

fn of_map_method(method: MapMethod) -> Implementation {
    match method {
        MapMethod::Length => looks("ny.map_length", Never),
        MapMethod::IsEmpty => looks("ny.map_is_empty", Never),
        MapMethod::Get => looks("ny.map_get", ForKey),
        MapMethod::Set => keeps("ny.map_set", ForNewKey),
        MapMethod::Has => looks("ny.map_has", ForKey),
        MapMethod::Remove => looks("ny.map_remove", Always),
        MapMethod::Clear => looks("ny.map_clear", Always),
        MapMethod::Keys => looks("ny.map_keys", Always),
        MapMethod::Values => looks("ny.map_values", Always),
    }
}

fn of_file_method(method: FileMethod) -> Implementation {
    match method {
        FileMethod::Open => looks("ny.file_open", Always),
        FileMethod::OpenAs => looks("ny.file_open_as", Always),
        FileMethod::Close => looks("ny.file_close", Never),
        FileMethod::Exists => looks("ny.file_exists", Never),
        FileMethod::ExistsAt => looks("ny.file_exists_at", Always),
        FileMethod::Read => looks("ny.file_read", Always),
        FileMethod::ReadBytes => looks("ny.file_read_bytes", Always),
        FileMethod::Write => looks("ny.file_write", ForText),
        FileMethod::WriteBytes => looks("ny.file_write_bytes", Never),
    }
}

fn of_path_method(method: PathMethod) -> Implementation {
    match method {
        PathMethod::Join => looks("ny.path_join", Always),
        PathMethod::Dirname => looks("ny.path_dirname", Always),
        PathMethod::Basename => looks("ny.path_basename", Always),
        PathMethod::Extname => looks("ny.path_extname", Always),
        PathMethod::IsAbsolute => looks("ny.path_is_absolute", ForText),
        PathMethod::Normalize => looks("ny.path_normalize", Always),
    }
}

/// A key is the second argument, so whatever takes one may make garbage.
fn of_raw_function(function: RawFunction) -> Implementation {
    match function {
        RawFunction::NewArray => looks("ny.array_new", Always),
        RawFunction::NewMap => looks("ny.map_new", Always),
        RawFunction::IsLive => looks("ny.raw_is_live", Never),
        RawFunction::Length => looks("ny.raw_length", Never),
        RawFunction::IsEmpty => looks("ny.raw_is_empty", Never),
        RawFunction::Has => looks("ny.raw_has", Always),
        RawFunction::Get => looks("ny.raw_get", Always),
        RawFunction::GetOrNull => looks("ny.raw_get_or_null", Always),
        RawFunction::Set => keeps("ny.raw_set", Always),
        RawFunction::SetQuietly => keeps("ny.raw_set_quietly", Always),
        RawFunction::Push => keeps("ny.raw_push", Never),
        RawFunction::Delete => looks("ny.raw_delete", Always),
        RawFunction::Clear => looks("ny.map_clear", Always),
        RawFunction::Keys => looks("ny.map_keys", Always),
        RawFunction::Capacity => looks("ny.raw_capacity", Never),
        RawFunction::Grow => looks("ny.raw_grow", Never),
        RawFunction::Reserve => looks("ny.raw_reserve", Never),
    }
}

fn of_function(function: Function) -> Implementation {
    match function {
        Function::PrintLine => looks("ny.print_line", Never),
        Function::Print => looks("ny.print", ForKey),
        Function::Warn => looks("ny.print_warning", ForKey),
        Function::Error => looks("ny.print_error", ForKey),
        Function::Complain => looks("ny.print_complaint", ForKey),
        Function::Trace => looks("ny.print_trace", ForKey),
        Function::ReadLine => looks("ny.read_line", Always),
        Function::Exit => looks("ny.exit_plainly", Never),
        Function::ExitWith => looks("ny.exit_with", Never),
        Function::Panic => looks("ny.panic", Never),
        Function::PanicWith => looks("ny.panic_with", Never),
        Function::EnvGet => looks("ny.env_get", Always),
        Function::EnvSet => looks("ny.env_set", Always),
        Function::Argv => looks("ny.env_argv", Always),
        Function::NowMs => looks("ny.now_ms", Never),
        Function::FutureNew => keeps("ny.future_new", Always),
        Function::FutureSet => keeps("ny.future_set", Never),
        Function::FutureAwait => looks("ny.future_await", Never),
        Function::FutureDelay => looks("ny.future_delay", Always),
        Function::Concat => looks("ny.fused_concat", Always),
        Function::Concat3 => looks("ny.fused_concat_3", Always),
        Function::Insert => looks("ny.fused_insert", Always),
        Function::Substring => cuts("ny.fused_substring", "ny.fused_substring_view"),
        Function::SubstringLength => looks("ny.fused_substring_length", ForText),
        Function::SubstringConcat => looks("ny.fused_substring_concat", Always),
        Function::SubstringConcat3 => looks("ny.fused_substring_concat_3", Always),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mir::Kinds;
    use crate::runtime::{self, Type};

    #[test]
    fn every_builtin_has_a_helper_of_its_shape() {
        for builtin in Builtin::all() {
            let result = match builtin.result() {
                Kinds::NULL => Type::Void,
                Kinds::FLOAT => Type::Float,
                kinds if kinds == Kinds::STRING || kinds.tag().is_none() => Type::Value,
                _ => Type::Integer,
            };
            let params = vec![Type::Value; builtin.arity() + usize::from(builtin.is_method())];
            let Implementation { helper, view, .. } = implementation(builtin);
            for symbol in view.into_iter().chain([helper]) {
                let helper = runtime::helper(symbol).unwrap_or_else(|| panic!("{symbol}"));
                let without_place = helper.params.strip_suffix(&[Type::Place]).unwrap_or(helper.params);
                assert_eq!((helper.result, without_place), (result, &params[..]), "{symbol}");
            }
        }
    }
}
