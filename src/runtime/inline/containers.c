// Making, reading and writing arrays and maps.

#include "core.h"

INLINE Array *as_array(Value receiver, const char *method, Place at) {
    return object_of(receiver_of(receiver, KIND_ARRAY, method, at));
}

INLINE Map *as_map(Value receiver, const char *method, Place at) {
    return object_of(receiver_of(receiver, KIND_MAP, method, at));
}

// Unsigned, a negative index is out of range too.
INLINE bool has_index(const Array *array, int64_t index) { return (uint64_t)index < (uint64_t)array->length; }

HELPER Ref array_new(void) { return (Ref)new_array(); }
HELPER int64_t array_length(Value receiver, Place at) { return as_array(receiver, "length", at)->length; }
HELPER int64_t array_is_empty(Value receiver, Place at) { return as_array(receiver, "isEmpty", at)->length == 0; }

HELPER int64_t array_has(Value receiver, Value position, Place at) {
    Array *array = as_array(receiver, "has", at);
    return has_index(array, index_of(position, "has", at));
}

HELPER Value array_get(Value receiver, Value position, Place at) {
    Array *array = as_array(receiver, "get", at);
    int64_t index = index_of(position, "get", at);
    return likely(has_index(array, index)) ? load(&array->items[index]) : NULL_VALUE;
}

// As in the VM, an index equal to the length appends, and any other out of range does nothing.
HELPER void array_set(Value receiver, Value position, Value value, Place at) {
    Array *array = as_array(receiver, "set", at);
    int64_t index = index_of(position, "set", at);
    if (likely(has_index(array, index))) store(&array->items[index], value);
    else if (index == array->length) append_item(array, value);
}

HELPER void array_push(Value receiver, Value value, Place at) { append_item(as_array(receiver, "push", at), value); }

HELPER Value array_pop(Value receiver, Place at) {
    Array *array = as_array(receiver, "pop", at);
    if (array->length == 0) return NULL_VALUE;
    Value *last = &array->items[--array->length], item = load(last);
    store(last, NULL_VALUE);
    return item;
}

HELPER Ref map_new(void) { return (Ref)allocate(sizeof(Map)); }
HELPER int64_t map_length(Value receiver, Place at) { return as_map(receiver, "length", at)->length; }
HELPER int64_t map_is_empty(Value receiver, Place at) { return as_map(receiver, "isEmpty", at)->length == 0; }

// The search is pure, so `has` followed by `get` makes only one.
HELPER int64_t map_has(Value receiver, Value key, Place at) {
    Map *map = as_map(receiver, "has", at);
    return find_key(map, key_of(key)) != NULL;
}

HELPER Value map_get(Value receiver, Value key, Place at) {
    Map *map = as_map(receiver, "get", at);
    Value *found = find_key(map, key_of(key));
    return found ? load(found) : NULL_VALUE;
}

HELPER void map_set(Value receiver, Value key, Value value, Place at) {
    Map *map = as_map(receiver, "set", at);
    set_key(map, key_of(key), value);
}
