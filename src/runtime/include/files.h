// Files, and text that goes to the system or comes from it.

#pragma once

#include "text.h"

#pragma GCC visibility push(hidden)

// A value's text, in the collected heap. It stops on a NUL.
const char *to_c_string(Value value, Place at);
bool is_utf8(const char *bytes, int64_t length);
// Whether all of it could be written.
bool write_fully(int descriptor, const char *bytes, int64_t length);
// Whether the whole file could be read.
bool append_file(Builder *builder, const char *path);

INLINE bool is_native(Value value, const NativeClass *class) {
    return is(value, KIND_NATIVE_BOX) && ((const Native *)object_of(value))->class == class;
}

#pragma GCC visibility pop
