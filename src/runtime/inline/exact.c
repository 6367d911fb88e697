// Integers of a declared width, whose operations stop instead of wrapping. The type is given by its range,
// `min` to `max` inclusive, and its width in bits.

#include "core.h"

INLINE int64_t within(Value value, int64_t min, int64_t max, const char *role, Place at) {
    if (!is(value, KIND_INTEGER)) stop_on_kind(value, "exact arithmetic expects integer, got %s", at);
    if (value.bits < min || value.bits > max) {
        stop(at, "%s %lld is outside %lld..=%lld", role, (long long)value.bits, (long long)min, (long long)max);
    }
    return value.bits;
}

// A result that wrapped around 64 bits fits no type.
INLINE int64_t fitted(int64_t result, bool wrapped, int64_t min, int64_t max, Place at) {
    if (wrapped || result < min || result > max) stop(at, "result is outside %lld..=%lld", (long long)min, (long long)max);
    return result;
}

HELPER int64_t exact_operand(Value value, int64_t min, int64_t max, Place at) {
    return within(value, min, max, "operand", at);
}

HELPER void exact_field(Value value, int64_t min, int64_t max, const char *field, Place at) {
    if (!is(value, KIND_INTEGER)) stop_on_argument(value, KIND_INTEGER, field, at);
    if (value.bits < min || value.bits > max) {
        stop(at, "`%s` expects %lld..=%lld, got %lld", field, (long long)min, (long long)max, (long long)value.bits);
    }
}

HELPER int64_t exact_add(Value a, Value b, int64_t min, int64_t max, int64_t, Place at) {
    int64_t left = exact_operand(a, min, max, at), right = exact_operand(b, min, max, at), result;
    bool wrapped = __builtin_add_overflow(left, right, &result);
    return fitted(result, wrapped, min, max, at);
}

HELPER int64_t exact_sub(Value a, Value b, int64_t min, int64_t max, int64_t, Place at) {
    int64_t left = exact_operand(a, min, max, at), right = exact_operand(b, min, max, at), result;
    bool wrapped = __builtin_sub_overflow(left, right, &result);
    return fitted(result, wrapped, min, max, at);
}

HELPER int64_t exact_mul(Value a, Value b, int64_t min, int64_t max, int64_t, Place at) {
    int64_t left = exact_operand(a, min, max, at), right = exact_operand(b, min, max, at), result;
    bool wrapped = __builtin_mul_overflow(left, right, &result);
    return fitted(result, wrapped, min, max, at);
}

// It wrapped if shifting back does not restore the operand.
HELPER int64_t exact_shl(Value a, Value b, int64_t min, int64_t max, int64_t width, Place at) {
    int64_t left = exact_operand(a, min, max, at), count = within(b, 0, width - 1, "shift count", at);
    int64_t result = (int64_t)((uint64_t)left << count);
    return fitted(result, result >> count != left, min, max, at);
}

HELPER int64_t exact_shr(Value a, Value b, int64_t min, int64_t max, int64_t width, Place at) {
    int64_t left = exact_operand(a, min, max, at);
    return left >> within(b, 0, width - 1, "shift count", at);
}
