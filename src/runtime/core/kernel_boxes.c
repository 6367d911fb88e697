// The methods of the kernel's own boxes, which only an extern can give a program.

#include "kernel.h"

static bool calls(const Call *call, const char *method, int64_t count) {
    return call->count == count && strcmp(call->method, method) == 0;
}

STOPS static void stop_on_unserved(const Call *call, const char *type) {
    stop(call->at, "the runtime's %s has no method `%s` with these arguments", type, call->method);
}

static Value call_array(const Call *call, Handle handle) {
    if (calls(call, "push", 1)) {
        Handle item = to_stored_handle(call->args[0], call->at);
        kernel_array_push(handle, item);
        let_go(item);
        return NULL_VALUE;
    }
    if (!calls(call, "get", 1) && !calls(call, "has", 1) && !calls(call, "set", 2)) stop_on_unserved(call, "ArrayBox");
    int64_t index = index_of(call->args[0], call->method, call->at);
    if (calls(call, "set", 2)) {
        Handle item = to_stored_handle(call->args[1], call->at);
        kernel_array_set(handle, index, item);
        let_go(item);
        return NULL_VALUE;
    }
    bool is_there = (uint64_t)index < (uint64_t)kernel_length(handle);
    if (calls(call, "has", 1)) return bool_value(is_there);
    return is_there ? from_mixed(kernel_array_get(handle, index), call->expected, call->at) : NULL_VALUE;
}

static Value call_map(const Call *call, Handle handle) {
    if (!calls(call, "get", 1) && !calls(call, "has", 1) && !calls(call, "set", 2)) stop_on_unserved(call, "MapBox");
    Handle key = text_to_handle(call->args[0], call->at);
    Value result = NULL_VALUE;
    if (calls(call, "set", 2)) {
        Handle value = to_handle(call->args[1], call->at);
        kernel_map_set(handle, key, value);
        let_go(value);
    } else if (calls(call, "has", 1)) {
        result = bool_value(kernel_map_has(handle, key));
    } else if (kernel_map_has(handle, key)) {
        // For a missing key, the February kernel would give a message as the value.
        result = from_handle(kernel_map_get(handle, key));
    }
    let_go(key);
    return result;
}

static Value call_file(const Call *call, Handle handle) {
    if (calls(call, "open", 1) || calls(call, "open", 2)) {
        Handle path = text_to_handle(call->args[0], call->at);
        Handle mode = text_to_handle(call->count == 2 ? call->args[1] : LITERAL("r"), call->at);
        int64_t opened = kernel_file_open(handle, path, mode);
        let_go(path);
        let_go(mode);
        return integer_value(opened);
    }
    if (calls(call, "read", 0)) {
        Handle contents = kernel_file_read(handle);
        return contents == 0 ? NULL_VALUE : text_from_handle(contents);
    }
    if (calls(call, "readBytes", 0)) return from_handle(kernel_file_read_bytes(handle));
    if (!calls(call, "close", 0)) stop_on_unserved(call, "FileBox");
    kernel_file_close(handle);
    return NULL_VALUE;
}

Value call_kernel_box(const Call *call) {
    Handle handle = handle_of(call->receiver, call->at);
    bool is_array = kernel_is_type(handle, "ArrayBox");
    if (is_array || kernel_is_type(handle, "MapBox")) {
        bool measures = calls(call, "length", 0) || calls(call, "len", 0) || calls(call, "size", 0);
        return measures ? integer_value(kernel_length(handle)) : is_array ? call_array(call, handle) : call_map(call, handle);
    }
    if (kernel_file_open && kernel_is_type(handle, "FileBox")) return call_file(call, handle);
    stop_on_unserved(call, "object");
}
