// Making strings, inside the core.

#pragma once

#include "core.h"

#pragma GCC visibility push(hidden)

// Room for the bytes of a string, for the caller to fill.
char *allocate_text(int64_t length);
String copy_text(const char *bytes, int64_t length);

// A text that is being put together. It begins on the stack, and must not be moved.
typedef struct {
    char *bytes;
    int64_t length;
    int64_t capacity;
    char first[256];
} Builder;

INLINE void begin_text(Builder *builder) {
    builder->bytes = builder->first;
    builder->length = 0;
    builder->capacity = sizeof builder->first;
}

void append_string(Builder *builder, String string);
void append_value(Builder *builder, Value value);
void append_float(Builder *builder, double number);
// Ends the builder, and gives what it held.
String finish_text(Builder *builder);

INLINE void append_byte(Builder *builder, char byte) {
    if (likely(builder->length < builder->capacity)) builder->bytes[builder->length++] = byte;
    else append_string(builder, string_at(&byte, 1));
}

INLINE void discard_text(Builder *builder) {
    if (builder->bytes != builder->first) free(builder->bytes);
}

// Begins a builder with a value's text, and gives that as a C string. It stops on a NUL.
const char *begin_c_string(Builder *builder, Value value, Place at);

// The character at `*index`, which moves past it.
INLINE uint32_t next_character(String string, int64_t *index) {
    const uint8_t *bytes = (const uint8_t *)bytes_of(string);
    uint32_t code = bytes[(*index)++];
    if (code < 0x80) return code;
    int more = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : 1;
    code &= 0x3F >> more;
    while (more--) code = code << 6 | (bytes[(*index)++] & 0x3F);
    return code;
}

// The character before `*index`, which moves to its start.
INLINE uint32_t previous_character(String string, int64_t *index) {
    while (is_continuation(bytes_of(string)[--*index])) {}
    int64_t start = *index;
    return next_character(string, &start);
}

#pragma GCC visibility pop
