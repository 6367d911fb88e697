// The methods of arrays that take more than a few instructions.

#include "heap.h"

void reserve_items(Array *array, int64_t wanted) {
    Cell old = cell_at((int64_t)array->items);
    bool is_at_start = heap.base + old.offset == (char *)array->items;
    if (is_at_start && extend_cell(old, wanted * sizeof(Value))) {
        charge((wanted - array->capacity) * sizeof(Value));
    } else {
        Value *items = allocate_any(wanted * sizeof(Value));
        memcpy(items, array->items, array->length * sizeof(Value));
        memset(array->first, 0, sizeof array->first);
        abandon(array->items);
        array->items = items;
    }
    array->capacity = cell_at((int64_t)array->items).size / sizeof(Value);
}

// Storage takes no memory until it is written to.
void grow_array(Array *array) { reserve_items(array, array->length < 4 ? 8 : 2 * array->length); }

static Array *array_for(Value receiver, const char *method, Place at) {
    return object_of(receiver_of(receiver, KIND_ARRAY, method, at));
}

// Here 1 does not find 1.0.
static int64_t find_item(const Array *array, Value wanted) {
    bool is_plain = is_integral(wanted) || is(wanted, KIND_BOX);
    for (int64_t index = 0; index < array->length; index++) {
        Value item = array->items[index];
        if (item.head == wanted.head && (is_plain ? item.bits == wanted.bits : are_equal(item, wanted))) return index;
    }
    return -1;
}

HELPER int64_t array_index_of(Value receiver, Value wanted, Place at) {
    return find_item(array_for(receiver, "indexOf", at), wanted);
}

HELPER int64_t array_contains(Value receiver, Value wanted, Place at) {
    return find_item(array_for(receiver, "contains", at), wanted) >= 0;
}

// As in the VM, an index outside 0..=length does nothing.
HELPER void array_insert(Value receiver, Value position, Value value, Place at) {
    Array *array = array_for(receiver, "insert", at);
    int64_t index = index_of(position, "insert", at), length = array->length;
    if ((uint64_t)index > (uint64_t)length) return;
    append_item(array, value);
    memmove(array->items + index + 1, array->items + index, (length - index) * sizeof(Value));
    array->items[index] = value;
}

// The gap is closed from the nearer end, so an array serves as a queue.
HELPER Value array_remove(Value receiver, Value position, Place at) {
    Array *array = array_for(receiver, "remove", at);
    int64_t index = index_of(position, "remove", at);
    if ((uint64_t)index >= (uint64_t)array->length) return NULL_VALUE;
    Value *items = array->items, removed = items[index];
    int64_t after = --array->length - index;
    if (index < after) {
        memmove(items + 1, items, index * sizeof(Value));
        *array->items++ = NULL_VALUE;
        array->capacity--;
    } else {
        memmove(items + index, items + index + 1, after * sizeof(Value));
        items[array->length] = NULL_VALUE;
    }
    return removed;
}

HELPER void array_clear(Value receiver, Place at) {
    Array *array = array_for(receiver, "clear", at);
    *array = (Array){.items = array->first, .capacity = FIRST_ITEMS};
}

HELPER void array_reverse(Value receiver, Place at) {
    Array *array = array_for(receiver, "reverse", at);
    for (int64_t low = 0, high = array->length - 1; low < high; low++, high--) {
        Value item = array->items[low];
        array->items[low] = array->items[high];
        array->items[high] = item;
    }
}

// A negative `end` means the length.
HELPER Ref array_slice(Value receiver, Value start, Value end, Place at) {
    Array *array = array_for(receiver, "slice", at), *slice = new_array();
    int64_t first = clamp(index_of(start, "slice", at), array->length), last = index_of(end, "slice", at);
    int64_t count = ((uint64_t)last < (uint64_t)array->length ? last : array->length) - first;
    if (count <= 0) return (Ref)slice;
    if (count > slice->capacity) reserve_items(slice, count);
    memcpy(slice->items, array->items + first, count * sizeof(Value));
    slice->length = count;
    return (Ref)slice;
}

// A key is a number that is not NaN, or else a text. The position makes `qsort` stable.
typedef struct {
    Value key;
    int64_t position;
} Ranked;

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(Value a, Value b) {
    if (is(a, KIND_INTEGER) && is(b, KIND_INTEGER)) return ORDER(a.bits, b.bits);
    if (is(a, KIND_STRING) && is(b, KIND_STRING)) return compare_strings(a, b);
    if (is(a, KIND_STRING) || is(b, KIND_STRING)) return is(a, KIND_STRING) ? 1 : -1;
    double left = number_as_float(a), right = number_as_float(b);
    if (left != right) return ORDER(left, right);
    return ORDER(is(a, KIND_FLOAT) ? truncated(left) : a.bits, is(b, KIND_FLOAT) ? truncated(right) : b.bits);
}

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    int order = compare_keys(a->key, b->key);
    return order != 0 ? order : ORDER(a->position, b->position);
}

HELPER void array_sort(Value receiver, Place at) {
    Array *array = array_for(receiver, "sort", at);
    int64_t length = array->length;
    if (length == 0) return;
    Ranked *ranked = resize(NULL, length * sizeof(Ranked));
    for (int64_t index = 0; index < length; index++) {
        Value item = array->items[index];
        bool is_ordered = is(item, KIND_INTEGER) || (is(item, KIND_FLOAT) && !__builtin_isnan(float_of(item)));
        ranked[index] = (Ranked){is_ordered ? item : text_of(item), index};
    }
    qsort(ranked, length, sizeof(Ranked), compare_ranked);
    for (int64_t index = 0; index < length; index++) ranked[index].key = array->items[ranked[index].position];
    for (int64_t index = 0; index < length; index++) array->items[index] = ranked[index].key;
    free(ranked);
}
