// Plugins, and the kernel's own boxes.

#include "kernel.h"

// The most that the kernel passes on to a method.
enum { MOST_METHOD_ARGUMENTS = 2 };

typedef struct {
    Handle receiver;
    const char *method;
    int64_t count;
    Value a, b;
    // What `from_mixed` is told of the result.
    int64_t expected;
    Place at;
} Call;

static bool calls(const Call *call, const char *method, int64_t count) {
    return call->count == count && strcmp(call->method, method) == 0;
}

STOPS static void stop_on_unserved(const Call *call, const char *type) {
    stop(call->at, "the runtime's %s has no method `%s` with these arguments", type, call->method);
}

static Value call_array(const Call *call) {
    if (calls(call, "push", 1)) {
        Handle item = to_stored_handle(call->a, call->at);
        kernel_array_push(call->receiver, item);
        let_go(item);
        return NULL_VALUE;
    }
    if (!calls(call, "get", 1) && !calls(call, "has", 1) && !calls(call, "set", 2)) stop_on_unserved(call, "ArrayBox");
    int64_t index = index_of(call->a, call->method, call->at);
    if (calls(call, "set", 2)) {
        Handle item = to_stored_handle(call->b, call->at);
        kernel_array_set(call->receiver, index, item);
        let_go(item);
        return NULL_VALUE;
    }
    bool is_there = (uint64_t)index < (uint64_t)kernel_length(call->receiver);
    if (calls(call, "has", 1)) return bool_value(is_there);
    return is_there ? from_mixed(kernel_array_get(call->receiver, index), call->expected, call->at) : NULL_VALUE;
}

static Value call_map(const Call *call) {
    if (!calls(call, "get", 1) && !calls(call, "has", 1) && !calls(call, "set", 2)) stop_on_unserved(call, "MapBox");
    Handle key = text_to_handle(call->a, call->at);
    Value result = NULL_VALUE;
    if (calls(call, "set", 2)) {
        Handle value = to_handle(call->b, call->at);
        kernel_map_set(call->receiver, key, value);
        let_go(value);
    } else if (calls(call, "has", 1)) {
        result = bool_value(kernel_map_has(call->receiver, key));
    } else if (kernel_map_has(call->receiver, key)) {
        // For a missing key, the February kernel would give a message as the value.
        result = from_handle(kernel_map_get(call->receiver, key));
    }
    let_go(key);
    return result;
}

static Value call_file(const Call *call) {
    if (calls(call, "open", 1) || calls(call, "open", 2)) {
        Handle path = text_to_handle(call->a, call->at);
        Handle mode = text_to_handle(call->count == 2 ? call->b : LITERAL("r"), call->at);
        int64_t opened = kernel_file_open(call->receiver, path, mode);
        let_go(path);
        let_go(mode);
        return integer_value(opened);
    }
    if (calls(call, "read", 0)) {
        Handle contents = kernel_file_read(call->receiver);
        if (contents == 0) stop(call->at, "cannot read the file");
        return text_from_handle(contents);
    }
    if (!calls(call, "close", 0)) stop_on_unserved(call, "FileBox");
    kernel_file_close(call->receiver);
    return NULL_VALUE;
}

static Value call_plugin(const Call *call) {
    Handle a = to_stored_handle(call->a, call->at), b = to_stored_handle(call->b, call->at);
    int64_t raw = kernel_invoke(call->receiver, call->method, call->count, a, b);
    // First, so that they do not make an integer result look like a handle.
    let_go(a);
    let_go(b);
    return from_mixed(raw, call->expected, call->at);
}

// A method of a runtime object. Arguments past `count` are null. The kernel dispatches only to plugins,
// and gives 0 for its own boxes, so those are served here.
HELPER Value plugin_call(Value receiver, const char *method, int64_t count, Value a, Value b, int64_t expected,
                         Place at) {
    Handle handle = ((Foreign *)object_of(receiver_of(receiver, KIND_RUNTIME_OBJECT, method, at)))->handle;
    Call call = {handle, method, count, a, b, expected, at};
    if (count > MOST_METHOD_ARGUMENTS) {
        stop(at, "cannot pass more than %d arguments to the plugin method `%s`", MOST_METHOD_ARGUMENTS, method);
    }
    if (calls(&call, "toString", 0)) return text_from_handle(handle);
    bool is_array = kernel_is_type(handle, "ArrayBox");
    if (is_array || kernel_is_type(handle, "MapBox")) {
        bool measures = calls(&call, "length", 0) || calls(&call, "len", 0) || calls(&call, "size", 0);
        return measures ? integer_value(kernel_length(handle)) : is_array ? call_array(&call) : call_map(&call);
    }
    // Before May, a FileBox is a plugin like any other.
    return kernel_file_open && kernel_is_type(handle, "FileBox") ? call_file(&call) : call_plugin(&call);
}

// Arguments past `count` are null.
HELPER Ref plugin_new(const char *type, int64_t count, Value a, Value b, Value c, Value d, Place at) {
    Value values[] = {a, b, c, d};
    Handle handles[4];
    for (int index = 0; index < 4; index++) handles[index] = to_stored_handle(values[index], at);
    Handle box = kernel_new_box(type, count, handles[0], handles[1], handles[2], handles[3]);
    for (int index = 0; index < 4; index++) let_go(handles[index]);
    if (box == 0) stop(at, "the runtime cannot make a %s; is its plugin in nyash.toml?", type);
    return adopt(box).bits;
}
