// User boxes, enum values, and the constructors of plain values.

#include "core.h"

HELPER Ref box_new(const Class *class) {
    Box *box = allocate(sizeof(Box) + class->field_count * sizeof(Value));
    box->class = class;
    return (Ref)box;
}

// 0 for any value but a user box.
HELPER int64_t class_number(Value value) { return is(value, KIND_BOX) ? ((Box *)object_of(value))->class->number : 0; }

HELPER Ref box_receiver(Value receiver, const char *method, Place at) {
    return receiver_of(receiver, KIND_BOX, method, at).bits;
}

// A declared field of a box whose class the caller knows.
HELPER Value slot_get(Ref box, int64_t slot) { return load(&((Box *)box)->fields[slot]); }
HELPER void slot_set(Ref box, int64_t slot, Value value) { store(&((Box *)box)->fields[slot], value); }

INLINE bool is_expected(Value owner, const Field *field) {
    return is(owner, KIND_BOX) && ((Box *)object_of(owner))->class == field->class;
}

HELPER Value field_get(Value owner, Field *field) {
    return likely(is_expected(owner, field)) ? slot_get(owner.bits, field->slot) : read_field(owner, field);
}

HELPER void field_set(Value owner, Field *field, Value value, Place at) {
    if (likely(is_expected(owner, field))) slot_set(owner.bits, field->slot, value);
    else write_field(owner, field, value, at);
}

HELPER void require_object(Value value, Place at) {
    if (!is_object(value)) stop_on_kind(value, "expected an object, got %s", at);
}

// A variant without a payload is given null.
HELPER Ref enum_new(const Variant *variant, Value payload) {
    Enum *value = allocate(sizeof(Enum));
    value->variant = variant;
    store(&value->payload, payload);
    return (Ref)value;
}

HELPER int64_t enum_tag(Value value, Place at) {
    if (!is(value, KIND_ENUM)) stop_on_kind(value, "expected an enum value, got %s", at);
    return ((Enum *)object_of(value))->variant->tag;
}

HELPER Value enum_payload(Value value, int64_t expected, Place at) {
    long long tag = enum_tag(value, at);
    if (tag != expected) stop(at, "expected the variant with tag %lld, got tag %lld", (long long)expected, tag);
    return load(&((Enum *)object_of(value))->payload);
}

HELPER Ref console_new(void) { return (Ref)&the_console; }
HELPER bool is_console(Value value) { return is(value, KIND_NATIVE_BOX) && object_of(value) == &the_console; }

HELPER void null_new(void) {}

// The VM converts nothing: any other kind gives `""`, 0 or false.
HELPER String string_new(Value value) { return is(value, KIND_STRING) ? value : LITERAL(""); }
HELPER int64_t integer_new(Value value) { return is(value, KIND_INTEGER) ? value.bits : 0; }
HELPER int64_t bool_new(Value value) { return is(value, KIND_BOOL) ? value.bits : 0; }

HELPER double float_new(Value value, Place at) {
    if (is_object(value)) stop_on_kind(value, "cannot make a FloatBox from %s", at);
    return number_as_float(value);
}

HELPER int64_t table_get(const int64_t *table, int64_t length, Value index, Place at) {
    if (!is(index, KIND_INTEGER)) stop_on_kind(index, "a table index must be an integer, got %s", at);
    if ((uint64_t)index.bits >= (uint64_t)length) {
        stop(at, "index %lld is outside a table of length %lld", (long long)index.bits, (long long)length);
    }
    return table[index.bits];
}
