// Fields by name, and types by name.

#include "core.h"

// Equal literals share their bytes, so an address nearly always settles it.
static Value *find_declared(Box *box, Field *field) {
    const Class *class = box->class;
    for (int64_t slot = 0; slot < class->field_count; slot++) {
        if (class->field_names[slot].bits != field->name.bits) continue;
        if (class->field_names[slot].head != field->name.head) continue;
        field->class = class;
        field->slot = slot;
        return &box->fields[slot];
    }
    return NULL;
}

// For a name that was computed: the literal that the owner's class declares, if it has one.
static Field intern(Value owner, String name) {
    const Class *class = is(owner, KIND_BOX) ? ((Box *)object_of(owner))->class : NULL;
    for (int64_t slot = 0; class && slot < class->field_count; slot++) {
        if (is_same_string(class->field_names[slot], name)) return (Field){.name = class->field_names[slot]};
    }
    return (Field){.name = name};
}

// A map's fields are its keys. As in the VM, a field that is not there reads null on every kind, which
// programs rely on to probe values.
Value read_field(Value owner, Field *field) {
    Map *map = is(owner, KIND_MAP) ? object_of(owner) : NULL;
    if (is(owner, KIND_BOX)) {
        Value *declared = find_declared(object_of(owner), field);
        if (declared) return *declared;
        map = ((Box *)object_of(owner))->extras;
    }
    Value *found = map ? find_key(map, field->name) : NULL;
    return found ? *found : NULL_VALUE;
}

void write_field(Value owner, Field *field, Value value, Place at) {
    if (is(owner, KIND_MAP)) {
        set_key(object_of(owner), field->name, value);
        return;
    }
    if (!is(owner, KIND_BOX)) stop_on_kind(owner, "cannot set a field of %s", at);
    Box *box = object_of(owner);
    Value *declared = find_declared(box, field);
    if (declared) {
        *declared = value;
        return;
    }
    if (!box->extras) box->extras = allocate(sizeof(Map));
    set_key(box->extras, field->name, value);
}

HELPER Value any_get_field(Value owner, Value name) {
    Field field = intern(owner, text_of(name));
    return read_field(owner, &field);
}

HELPER void any_set_field(Value owner, Value name, Value value, Place at) {
    if (!is(owner, KIND_BOX) && !is(owner, KIND_MAP)) stop_on_method(owner, "setField", at);
    Field field = intern(owner, text_of(name));
    write_field(owner, &field, value, at);
}

// A declared field is there even if it is null.
HELPER int64_t box_has(Value receiver, Value name, Place at) {
    Box *box = object_of(receiver_of(receiver, KIND_BOX, "has", at));
    Field field = intern(receiver, text_of(name));
    return find_declared(box, &field) || (box->extras && find_key(box->extras, field.name));
}

HELPER int64_t box_size(Value receiver, Place at) {
    Box *box = object_of(receiver_of(receiver, KIND_BOX, "length", at));
    return box->class->field_count + (box->extras ? box->extras->length : 0);
}

// Whether the value is a box of this class, a value of this enum, or a native box or runtime object of this type.
HELPER bool is_named(Value value, const char *type) {
    void *object = object_of(value);
    String name = string_at(type, strlen(type));
    if (is(value, KIND_BOX)) return is_same_string(((Box *)object)->class->name, name);
    if (is(value, KIND_ENUM)) return is_same_string(((Enum *)object)->variant->enum_name, name);
    if (!is(value, KIND_NATIVE_BOX) && !is(value, KIND_RUNTIME_OBJECT)) return false;
    return ((Native *)object)->class->is_named(object, type);
}
