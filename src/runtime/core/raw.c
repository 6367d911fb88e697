// The kernel's externs for containers, on ours. As there, what cannot be done gives 0.

#include "kernel.h"

extern HELPER Value map_remove(Value receiver, Value key, Place at);

// More elements than this are refused, and not taken for a lack of memory.
static const int64_t MOST_RESERVED = (int64_t)1 << 32;

static bool is_foreign(Value value) { return is(value, KIND_RUNTIME_OBJECT); }

static Value *find_raw(Value container, Value key) {
    if (is(container, KIND_MAP)) return find_key(object_of(container), key_of(key));
    if (!is(container, KIND_ARRAY) || !is(key, KIND_INTEGER)) return NULL;
    Array *array = object_of(container);
    return (uint64_t)key.bits < (uint64_t)array->length ? &array->items[key.bits] : NULL;
}

static Value ask_kernel(Value receiver, const char *method, int64_t count, Value a, Value b, Place at) {
    return call_kernel_box(&(Call){receiver, method, count, (Value[]){a, b}, -1, at});
}

static void refuse_foreign(Value value, Place at) {
    if (is_foreign(value)) stop(at, "this extern works only on the program's own containers");
}

HELPER int64_t raw_is_live(Value value) { return is(value, KIND_INTEGER) ? value.bits > 0 : !is(value, KIND_NULL); }

HELPER int64_t raw_length(Value value, Place at) {
    if (is(value, KIND_ARRAY)) return ((Array *)object_of(value))->length;
    if (is(value, KIND_MAP)) return ((Map *)object_of(value))->length;
    if (is_foreign(value)) return kernel_length(handle_of(value, at));
    return is(value, KIND_STRING) ? length_of(value) : 0;
}

HELPER int64_t raw_is_empty(Value value, Place at) { return raw_length(value, at) == 0; }

HELPER int64_t raw_has(Value container, Value key, Place at) {
    if (is_foreign(container)) return ask_kernel(container, "has", 1, key, NULL_VALUE, at).bits;
    return find_raw(container, key) != NULL;
}

HELPER Value raw_get_or_null(Value container, Value key, Place at) {
    if (is_foreign(container)) return ask_kernel(container, "get", 1, key, NULL_VALUE, at);
    Value *found = find_raw(container, key);
    return found ? *found : NULL_VALUE;
}

HELPER Value raw_get(Value container, Value key, Place at) {
    Value found = raw_get_or_null(container, key, at);
    return is(found, KIND_NULL) ? integer_value(0) : found;
}

HELPER int64_t raw_push(Value array, Value value, Place at) {
    if (is_foreign(array)) ask_kernel(array, "push", 1, value, NULL_VALUE, at);
    else if (is(array, KIND_ARRAY)) append_item(object_of(array), value);
    else return 0;
    return raw_length(array, at);
}

HELPER int64_t raw_set(Value container, Value key, Value value, Place at) {
    if (is_foreign(container)) {
        ask_kernel(container, "set", 2, key, value, at);
        return raw_has(container, key, at);
    }
    if (is(container, KIND_MAP)) {
        set_key(object_of(container), key_of(key), value);
        return 1;
    }
    Value *element = find_raw(container, key);
    if (element) store(element, value);
    return element || (is(key, KIND_INTEGER) && key.bits == raw_length(container, at) && raw_push(container, value, at));
}

HELPER int64_t raw_set_quietly(Value container, Value key, Value value, Place at) {
    raw_set(container, key, value, at);
    return 0;
}

HELPER int64_t raw_delete(Value map, Value key, Place at) {
    refuse_foreign(map, at);
    if (!is(map, KIND_MAP) || !find_raw(map, key)) return 0;
    map_remove(map, key, at);
    return 1;
}

HELPER int64_t raw_capacity(Value container, Place at) {
    refuse_foreign(container, at);
    return is(container, KIND_ARRAY) ? ((Array *)object_of(container))->capacity : raw_length(container, at);
}

HELPER int64_t raw_grow(Value array, Value capacity, Place at) {
    refuse_foreign(array, at);
    if (!is(array, KIND_ARRAY) || !is(capacity, KIND_INTEGER) || capacity.bits < 0 || capacity.bits > MOST_RESERVED) return 0;
    if (capacity.bits > raw_capacity(array, at)) reserve_items(object_of(array), capacity.bits);
    return 1;
}

HELPER int64_t raw_reserve(Value array, Value more, Place at) {
    if (!is(more, KIND_INTEGER) || more.bits < 0 || more.bits > MOST_RESERVED) return 0;
    return raw_grow(array, integer_value(raw_length(array, at) + more.bits), at);
}
