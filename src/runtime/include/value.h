// Values, and the words in which the library is written.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Made by the build from `mir::Kinds`: the enum `Kind`, and `KIND_NAMES`.
#include "kinds.h"

// A function that compiled code calls. The build reads its signature, and gives it the symbol `ny.NAME`.
// Swift's convention is the one that passes a `Value` as two plain words on every target.
#define HELPER __attribute__((swiftcall, always_inline))
#define INLINE static inline __attribute__((always_inline))
#define STOPS __attribute__((noreturn, cold))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

// Tells a program's optimiser that it may drop, share or hoist a call. Making a string counts as
// pure, since no program can tell one copy from another. The core itself is told the truth.
#ifdef INLINE_LAYER
#define PURE __attribute__((pure))
#else
#define PURE
#endif

// The low byte of `head` is the kind, and the rest is 0 except in a string. Zeroed memory is null.
// `bits` is 0 for null, 0 or 1 for a bool, a number, or an address.
typedef struct {
    uint64_t head;
    int64_t bits;
} Value;

// A string is no object: its length is above the kind in `head`, and `bits` points into bytes that it
// may share. So cutting one allocates nothing. The bytes are UTF-8, never change, and have no terminator.
typedef Value String;
enum { LENGTH_SHIFT = 8 };

// The address of an object whose kind the caller knows.
typedef int64_t Ref;

// The function and block that a message names, and on a second line any source's file and line. It may be NULL.
typedef const char *Place;

#define NULL_VALUE ((Value){KIND_NULL, 0})
#define LITERAL(text) string_at(text, sizeof text - 1)

INLINE Kind kind_of(Value value) { return (Kind)(value.head & 0xFF); }

INLINE bool is(Value value, Kind kind) {
    return kind == KIND_STRING ? kind_of(value) == kind : value.head == kind;
}

_Static_assert(KIND_NULL == 0 && KIND_INTEGER == 1 && KIND_BOOL == 2 && KIND_FLOAT == 3, "tested as ranges");

// Arithmetic takes a bool for 0 or 1.
INLINE bool is_integral(Value value) { return value.head - KIND_INTEGER <= 1; }
INLINE bool is_number(Value value) { return value.head - KIND_INTEGER <= 2; }
INLINE bool is_object(Value value) { return value.head > KIND_FLOAT; }

INLINE Value integer_value(int64_t number) { return (Value){KIND_INTEGER, number}; }
INLINE Value bool_value(bool truth) { return (Value){KIND_BOOL, truth}; }
INLINE Value object_value(Kind kind, const void *object) { return (Value){kind, (int64_t)object}; }
INLINE void *object_of(Value value) { return (void *)value.bits; }

typedef union {
    double number;
    int64_t bits;
} FloatBits;

INLINE Value float_value(double number) { return (Value){KIND_FLOAT, (FloatBits){.number = number}.bits}; }
INLINE double float_of(Value value) { return (FloatBits){.bits = value.bits}.number; }

INLINE double number_as_float(Value number) {
    return is(number, KIND_FLOAT) ? float_of(number) : (double)number.bits;
}

INLINE String string_at(const char *bytes, int64_t length) {
    return (String){(uint64_t)length << LENGTH_SHIFT | KIND_STRING, (int64_t)bytes};
}

INLINE int64_t length_of(String string) { return (int64_t)(string.head >> LENGTH_SHIFT); }
INLINE const char *bytes_of(String string) { return (const char *)string.bits; }

INLINE String bytes_between(String string, int64_t start, int64_t end) {
    return string_at(bytes_of(string) + start, end - start);
}

INLINE bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

// Whether an index in 0..=length lies between characters.
INLINE bool is_boundary(String string, int64_t index) {
    return index == length_of(string) || !is_continuation(bytes_of(string)[index]);
}

INLINE int64_t clamp(int64_t index, int64_t length) { return index < 0 ? 0 : index < length ? index : length; }

// Going member by member tells the optimiser that a stored value is no length and no pointer to storage.
INLINE Value load(const Value *from) { return (Value){from->head, from->bits}; }

INLINE void store(Value *to, Value value) {
    to->head = value.head;
    to->bits = value.bits;
}
