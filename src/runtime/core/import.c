// The kernel's results, as values of ours.

#include "kernel.h"

// It goes byte by byte, because the kernel has no way to take back a C string.
String text_from_handle(Handle handle) {
    Handle text = kernel_text(handle);
    Builder builder;
    begin_text(&builder);
    int64_t byte;
    while ((byte = kernel_string_byte(text, builder.length)) >= 0) append_byte(&builder, (char)byte);
    // The end is -1. With NYASH_VM_USE_FALLBACK=0, May's kernel refuses every byte with an error code.
    if (byte < -1) append_string(&builder, from_c_string(kernel_c_string(text)));
    let_go(text);
    let_go(handle);
    return finish_text(&builder);
}

String from_c_string(char *text) { return text ? copy_text(text, strlen(text)) : LITERAL(""); }

// Plain values become ours, and the rest stay the kernel's.
Value from_handle(Handle handle) {
    if (handle == 0) return NULL_VALUE;
    if (kernel_is_type(handle, "StringBox") || kernel_is_type(handle, "StringViewBox")) return text_from_handle(handle);
    Value plain;
    if (kernel_is_type(handle, "IntegerBox")) plain = integer_value(kernel_integer(handle));
    else if (kernel_is_type(handle, "BoolBox")) plain = bool_value(kernel_bool(handle));
    else if (kernel_is_type(handle, "FloatBox")) plain = (Value){KIND_FLOAT, kernel_float_bits(handle)};
    else if (kernel_is_type(handle, "NullBox") || kernel_is_type(handle, "VoidBox")) plain = NULL_VALUE;
    else return adopt(handle);
    let_go(handle);
    return plain;
}

Value from_mixed(int64_t raw, int64_t expected, Place at) {
    if (expected < 0 && is_live_handle(raw)) {
        stop(at, "the runtime gave %lld, which may be an integer or a handle; give the result a type in value_types",
             (long long)raw);
    }
    if (expected < 0 || expected == KIND_INTEGER) return integer_value(raw);
    if (expected == KIND_BOOL) return bool_value(raw != 0);
    return expected == KIND_NULL ? NULL_VALUE : from_handle(raw);
}

HELPER Value import_handle(int64_t handle) { return from_handle(handle); }
HELPER Value import_mixed(int64_t raw, int64_t expected, Place at) { return from_mixed(raw, expected, at); }
HELPER String import_c_string(char *text) { return from_c_string(text); }

// For a handle that its giver may go on using.
HELPER void import_borrowed(int64_t handle) { pin(handle); }
