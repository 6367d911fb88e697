// What `+` and `==` do with the kinds that have no fast path.

#include "core.h"

Value add_others(Value a, Value b, Place at) {
    if (is_number(a) && is_number(b)) return float_value(number_as_float(a) + number_as_float(b));
    if (!are_addends(a, b)) stop_on_operands(a, b, "+", at);
    String left = text_of(a), right = text_of(b);
    return string_at(join_2(left, right), length_of(left) + length_of(right));
}

static bool is_same_number(int64_t integer, double number) {
    return (double)integer == number && truncated(number) == integer;
}

bool are_equal(Value a, Value b) {
    if (kind_of(a) > kind_of(b)) return are_equal(b, a);
    if (is(a, KIND_INTEGER) && is(b, KIND_FLOAT)) return is_same_number(a.bits, float_of(b));
    if (is(a, KIND_NULL) && is(b, KIND_WEAK_REFERENCE)) return is(observe(object_of(b)), KIND_NULL);
    if (a.head != b.head) return false;
    switch (kind_of(a)) {
    case KIND_FLOAT: return float_of(a) == float_of(b);
    case KIND_STRING: return is_same_string(a, b);
    case KIND_WEAK_REFERENCE: return are_equal(observe(object_of(a)), observe(object_of(b)));
    case KIND_RUNTIME_OBJECT: return ((Foreign *)object_of(a))->handle == ((Foreign *)object_of(b))->handle;
    case KIND_NULL:
    case KIND_INTEGER:
    case KIND_BOOL:
    case KIND_ARRAY:
    case KIND_MAP:
    case KIND_BOX:
    case KIND_ENUM:
    case KIND_FUTURE:
    case KIND_NATIVE_BOX: break;
    }
    return a.bits == b.bits;
}
