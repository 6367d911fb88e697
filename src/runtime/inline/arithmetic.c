// Arithmetic. Where the caller knows a kind, the branches for the others fold away. Integers wrap.

#include "core.h"

INLINE bool are_integral(Value a, Value b) { return ((a.head - KIND_INTEGER) | (b.head - KIND_INTEGER)) <= 1; }
INLINE bool are_floats(Value a, Value b) { return is(a, KIND_FLOAT) && is(b, KIND_FLOAT); }

INLINE void require_operands(bool are_allowed, Value a, Value b, const char *symbol, Place at) {
    if (unlikely(!are_allowed)) stop_on_operands(a, b, symbol, at);
}

INLINE void require_divisible(int64_t a, int64_t b, Place at) {
    if (unlikely(b == 0 || (b == -1 && a == INT64_MIN))) stop_on_division(b, at);
}

// Comes before an operation on integers, when nothing else that the operands can be would do.
HELPER void require_integral(Value a, Value b, const char *symbol, Place at) {
    require_operands(are_integral(a, b), a, b, symbol, at);
}

HELPER int64_t int_div(int64_t a, int64_t b, Place at) {
    require_divisible(a, b, at);
    return a / b;
}

HELPER int64_t int_rem(int64_t a, int64_t b, Place at) {
    require_divisible(a, b, at);
    return a % b;
}

// The VM refuses a zero divisor where IEEE would give an infinity.
HELPER double float_div(double a, double b, Place at) {
    if (unlikely(b == 0)) stop_on_division(0, at);
    return a / b;
}

HELPER double float_rem(double a, double b) { return fmod(a, b); }

HELPER Value add(Value a, Value b, Place at) {
    if (likely(are_integral(a, b))) return integer_value(a.bits + b.bits);
    if (are_floats(a, b)) return float_value(float_of(a) + float_of(b));
    return add_others(a, b, at);
}

// `a + b` where the sum cannot be a string. It calls nothing that returns, which frees the optimiser.
HELPER Value add_numbers(Value a, Value b, Place at) {
    if (likely(are_integral(a, b))) return integer_value(a.bits + b.bits);
    require_operands(is_number(a) && is_number(b), a, b, "+", at);
    return float_value(number_as_float(a) + number_as_float(b));
}

HELPER Value sub(Value a, Value b, Place at) {
    if (likely(are_integral(a, b))) return integer_value(a.bits - b.bits);
    require_operands(are_floats(a, b), a, b, "-", at);
    return float_value(float_of(a) - float_of(b));
}

HELPER Value mul(Value a, Value b, Place at) {
    if (likely(are_integral(a, b))) return integer_value(a.bits * b.bits);
    require_operands(are_floats(a, b), a, b, "*", at);
    return float_value(float_of(a) * float_of(b));
}

HELPER Value div(Value a, Value b, Place at) {
    if (likely(are_integral(a, b))) return integer_value(int_div(a.bits, b.bits, at));
    require_operands(are_floats(a, b), a, b, "/", at);
    return float_value(float_div(float_of(a), float_of(b), at));
}

HELPER Value rem(Value a, Value b, Place at) {
    if (likely(are_integral(a, b))) return integer_value(int_rem(a.bits, b.bits, at));
    require_operands(are_floats(a, b), a, b, "%", at);
    return float_value(float_rem(float_of(a), float_of(b)));
}

// Two bools give a bool.
INLINE Value logical(Value a, Value b, int64_t bits) { return (Value){a.head < b.head ? a.head : b.head, bits}; }

HELPER Value and(Value a, Value b, Place at) {
    require_operands(are_integral(a, b), a, b, "&", at);
    return logical(a, b, a.bits & b.bits);
}

HELPER Value or(Value a, Value b, Place at) {
    require_operands(are_integral(a, b), a, b, "|", at);
    return logical(a, b, a.bits | b.bits);
}

HELPER int64_t xor(Value a, Value b, Place at) {
    require_operands(are_integral(a, b), a, b, "^", at);
    return a.bits ^ b.bits;
}

HELPER int64_t shl(Value a, Value b, Place at) {
    require_operands(are_integral(a, b), a, b, "<<", at);
    return (int64_t)((uint64_t)a.bits << (b.bits & 63));
}

HELPER int64_t shr(Value a, Value b, Place at) {
    require_operands(are_integral(a, b), a, b, ">>", at);
    return a.bits >> (b.bits & 63);
}

HELPER Value neg(Value value, Place at) {
    if (likely(is_integral(value))) return integer_value(-value.bits);
    if (!is(value, KIND_FLOAT)) stop_on_kind(value, "cannot apply `-` to %s", at);
    return float_value(-float_of(value));
}

HELPER int64_t bit_not(Value value, Place at) {
    if (!is_integral(value)) stop_on_kind(value, "cannot apply `~` to %s", at);
    return ~value.bits;
}
