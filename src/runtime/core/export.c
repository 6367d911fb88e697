// Our values, as the kernel and other libraries take them.

#include "heap.h"
#include "kernel.h"

// Containers are copied, so the limit is what stops a cycle.
enum { DEEPEST_COPY = 100 };

Handle text_to_handle(Value value, Place at) {
    Builder builder;
    Handle handle = kernel_box_string(begin_c_string(&builder, value, at));
    discard_text(&builder);
    return handle;
}

static Handle pinned_if_object(Value value, Handle handle) {
    if (is_object(value) && !is(value, KIND_STRING)) pin(handle);
    return handle;
}

// A copy that the callee may change is watched.
typedef enum { TO_READ, TO_CHANGE } Purpose;

static Handle copy_out(Value value, Purpose purpose, int depth, Place at);

static Handle copy_array_out(const Array *array, Purpose purpose, int depth, Place at) {
    Handle copy = kernel_array_new();
    for (int64_t index = 0; index < array->length; index++) {
        Handle item = pinned_if_object(array->items[index], copy_out(array->items[index], purpose, depth, at));
        kernel_array_push(copy, item);
        let_go(item);
    }
    if (purpose == TO_CHANGE) lend(copy, 0);
    return copy;
}

static Handle copy_map_out(const Map *map, Purpose purpose, int depth, Place at) {
    Handle copy = kernel_map_new();
    Entry *entries = list_entries(map);
    for (int64_t index = 0; index < map->length; index++) {
        Handle key = text_to_handle(entries[index].key, at);
        Handle value = copy_out(entries[index].value, purpose, depth, at);
        kernel_map_set(copy, key, value);
        if (purpose == TO_CHANGE) lend(copy, key);
        let_go(key);
        let_go(value);
    }
    free(entries);
    if (purpose == TO_CHANGE) lend(copy, 0);
    return copy;
}

// `depth` counts the containers around the value.
static Handle copy_out(Value value, Purpose purpose, int depth, Place at) {
    if (depth > DEEPEST_COPY) stop(at, "cannot pass containers nested more than %d deep to the runtime", DEEPEST_COPY);
    switch (kind_of(value)) {
    case KIND_NULL: return 0;
    case KIND_INTEGER: return kernel_box_integer(value.bits);
    case KIND_BOOL: return kernel_box_bool ? kernel_box_bool(value.bits) : kernel_box_integer(value.bits);
    case KIND_FLOAT:
        if (!kernel_box_float) stop(at, "this runtime cannot box a float");
        return kernel_box_float(float_of(value));
    case KIND_STRING: return text_to_handle(value, at);
    case KIND_ARRAY: return copy_array_out(object_of(value), purpose, depth + 1, at);
    case KIND_MAP: return copy_map_out(object_of(value), purpose, depth + 1, at);
    case KIND_RUNTIME_OBJECT: return handle_of(value, at);
    case KIND_BOX:
    case KIND_ENUM:
    case KIND_WEAK_REFERENCE:
    case KIND_FUTURE:
    case KIND_NATIVE_BOX: break;
    }
    stop_on_kind(value, "cannot pass %s to the runtime", at);
}

Handle to_handle(Value value, Place at) { return copy_out(value, TO_READ, 0, at); }
Handle to_stored_handle(Value value, Place at) { return pinned_if_object(value, to_handle(value, at)); }

HELPER int64_t export_handle(Value value, Place at) { return to_handle(value, at); }
HELPER int64_t export_stored_handle(Value value, Place at) { return to_stored_handle(value, at); }
HELPER int64_t export_lent_handle(Value value, Place at) { return pinned_if_object(value, copy_out(value, TO_CHANGE, 0, at)); }
HELPER void export_release(int64_t handle) { let_go(handle); }

// For an extern of unknown signature: integers and bools raw, and the rest as handles that it may keep.
HELPER int64_t export_raw(Value value, Place at) {
    if (value.head <= KIND_BOOL) return value.bits;
    Handle handle = copy_out(value, TO_CHANGE, 0, at);
    pin(handle);
    return handle;
}

HELPER int64_t export_integer(Value value, Place at) {
    if (value.head > KIND_BOOL && !is(value, KIND_RUNTIME_OBJECT)) {
        stop_on_kind(value, "cannot pass %s to the runtime as an integer", at);
    }
    if (value.head <= KIND_BOOL) return value.bits;
    Handle handle = handle_of(value, at);
    pin(handle);
    return handle;
}

HELPER double export_float(Value value, Place at) {
    if (!is_number(value)) stop_on_kind(value, "cannot pass %s to the runtime as a float", at);
    return number_as_float(value);
}

// It lasts until the next safepoint.
HELPER const char *export_c_string(Value value, Place at) { return to_c_string(value, at); }

HELPER void refuse_container(Value value, const char *symbol, Place at) {
    if (is(value, KIND_ARRAY) || is(value, KIND_MAP)) stop(at, "`%s` would work on a copy of the container", symbol);
}

// Stops unless the linker found one of the kernel's symbols.
HELPER void require_kernel_symbol(const void *address, const char *name, Place at) {
    if (address) return;
    if (kernel_loads_plugins) stop(at, "the kernel that is linked has no `%s`", name);
    stop(at, "only Hakorune's kernel has `%s`: build its `nyash_kernel` crate, and name that folder with --emit exe --nyrt", name);
}
