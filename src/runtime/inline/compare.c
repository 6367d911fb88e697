// Conditions, equality and order.

#include "core.h"

// NaN is true.
HELPER bool truthy(Value value, Place at) {
    if (likely(is_integral(value))) return value.bits != 0;
    if (is(value, KIND_STRING)) return length_of(value) != 0;
    if (!is(value, KIND_FLOAT)) stop_on_kind(value, "cannot use %s as a condition", at);
    return float_of(value) != 0;
}

// In a `select`, the VM lets null pass as false.
HELPER bool truthy_or_null(Value value, Place at) { return !is(value, KIND_NULL) && truthy(value, at); }

// For MIR without types, where a bool cannot be told from 0 or 1.
HELPER Value bool_as_int(Value value) { return (Value){is(value, KIND_BOOL) ? KIND_INTEGER : value.head, value.bits}; }

// The two rules of `analysis::Conversion`. `kinds` has a bit for each kind beside which null is zero.
HELPER Value null_as_zero(Value value, Value other, int64_t kinds) {
    if (!is(value, KIND_NULL) || !(kinds >> kind_of(other) & 1)) return value;
    return is(other, KIND_STRING) ? LITERAL("") : (Value){other.head, 0};
}

HELPER Value object_as_handle(Value value, Value other) {
    return is_object(value) && is(other, KIND_INTEGER) && other.bits <= 0 ? integer_value(1) : value;
}

// `a == b` where either is a string.
HELPER bool string_equal(Value a, Value b) { return is_same_string(a, b); }

// `a == b` where neither can be a string, a float, a weak reference or a runtime object.
HELPER bool identical(Value a, Value b) { return a.head == b.head && a.bits == b.bits; }

HELPER bool equal(Value a, Value b) {
    if (likely(a.head <= KIND_BOOL && b.head <= KIND_BOOL)) return identical(a, b);
    return are_equal(a, b);
}

// Comes before ordering two integers, when nothing else that the operands can be has an order.
HELPER void require_integers(Value a, Value b, Place at) {
    if (unlikely(!is(a, KIND_INTEGER) || !is(b, KIND_INTEGER))) stop_on_order(a, b, at);
}

// Whether both are strings, if they are not both floats.
INLINE bool are_ordered_strings(Value a, Value b, Place at) {
    if (is(a, KIND_FLOAT) && is(b, KIND_FLOAT)) return false;
    if (!is(a, KIND_STRING) || !is(b, KIND_STRING)) stop_on_order(a, b, at);
    return true;
}

// A scanner compares single characters all the time.
INLINE int string_order(String a, String b) {
    if (length_of(a) == 1 && length_of(b) == 1) return (uint8_t)*bytes_of(a) - (uint8_t)*bytes_of(b);
    return compare_strings(a, b);
}

HELPER bool less(Value a, Value b, Place at) {
    if (likely(is(a, KIND_INTEGER) && is(b, KIND_INTEGER))) return a.bits < b.bits;
    return are_ordered_strings(a, b, at) ? string_order(a, b) < 0 : float_of(a) < float_of(b);
}

HELPER bool less_equal(Value a, Value b, Place at) {
    if (likely(is(a, KIND_INTEGER) && is(b, KIND_INTEGER))) return a.bits <= b.bits;
    return are_ordered_strings(a, b, at) ? string_order(a, b) <= 0 : float_of(a) <= float_of(b);
}
