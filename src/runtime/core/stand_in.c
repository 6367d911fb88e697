// A stand-in for Hakorune's kernel, for `--run` and for executables that are linked without one.
//
// It has what `kernel.h` lists as `IN_BOTH`, and no plugins. It keeps the kernel's traps, so that a test on it
// means something: handles count up from 1 and are reused, an "any" argument is a handle whenever such a
// handle is live, and an array gives its integers back raw.

#include "kernel.h"

// The build gives each of these the name `symbol` too, wherever the stand-in is linked.
#define STANDS_IN(symbol, result, name, ...) \
    result name(__VA_ARGS__) __asm__("stand_in." symbol); \
    result name(__VA_ARGS__)

// By handle, less one. Nothing can box a bool, so one marks a free place, and holds the next free handle.
static Global handle_table;
static Handle free_handle;

// Without the program's name. NULL ends them.
static const char *const *program_arguments;

static Handle new_handle(Value value) {
    if (!handle_table.is_listed) {
        handle_table = (Global){object_value(KIND_ARRAY, new_array()), listed_globals, true};
        listed_globals = &handle_table;
    }
    Array *table = object_of(handle_table.value);
    if (free_handle == 0) {
        append_item(table, value);
        return table->length;
    }
    Handle handle = free_handle;
    free_handle = table->items[handle - 1].bits;
    table->items[handle - 1] = value;
    return handle;
}

// Null unless the handle is live.
static Value held_by(Handle handle) {
    const Array *table = object_of(handle_table.value);
    if (!table || handle <= 0 || handle > table->length || is(table->items[handle - 1], KIND_BOOL)) return NULL_VALUE;
    return table->items[handle - 1];
}

static void *held_if(Handle handle, Kind kind) { return is(held_by(handle), kind) ? object_of(held_by(handle)) : NULL; }
static Value any(int64_t word) { return is(held_by(word), KIND_NULL) ? integer_value(word) : held_by(word); }

STANDS_IN("nyrt_handle_retain_h", Handle, retain_handle, Handle handle) {
    return is(held_by(handle), KIND_NULL) ? 0 : new_handle(held_by(handle));
}

STANDS_IN("nyrt_handle_release_h", void, release_handle, Handle handle) {
    if (is(held_by(handle), KIND_NULL)) return;
    ((Array *)object_of(handle_table.value))->items[handle - 1] = (Value){KIND_BOOL, free_handle};
    free_handle = handle;
}

// ---- Plain values ----

STANDS_IN("nyash.box.from_i64", Handle, box_integer, int64_t number) { return new_handle(integer_value(number)); }

STANDS_IN("nyash.box.from_i8_string", Handle, box_string, const char *text) {
    return is_utf8(text, strlen(text)) ? new_handle(copy_text(text, strlen(text))) : 0;
}

STANDS_IN("nyash.integer.get_h", int64_t, unbox_integer, Handle handle) { return (int64_t)held_if(handle, KIND_INTEGER); }
STANDS_IN("nyash.bool.get_h", int64_t, unbox_bool, Handle) { return 0; }
STANDS_IN("nyash.float.get_bits_h", int64_t, unbox_float, Handle) { return 0; }

STANDS_IN("nyash.any.is_type_h", int64_t, has_type_name, Handle handle, const char *type) {
    Kind kind = kind_of(held_by(handle));
    const char *name = kind == KIND_INTEGER ? "IntegerBox" : kind == KIND_STRING ? "StringBox"
                     : kind == KIND_ARRAY ? "ArrayBox" : "MapBox";
    return kind != KIND_NULL && strcmp(type, name) == 0;
}

STANDS_IN("nyash.any.length_h", int64_t, held_length, Handle handle) {
    const Array *array = held_if(handle, KIND_ARRAY);
    const Map *map = held_if(handle, KIND_MAP);
    return array ? array->length : map ? map->length : length_of(held_by(handle));
}

STANDS_IN("nyash.any.toString_h", Handle, held_text, Handle handle) {
    if (handle <= 0) return new_handle(LITERAL("null"));
    return is(held_by(handle), KIND_NULL) ? 0 : new_handle(text_of(held_by(handle)));
}

STANDS_IN("nyash.string.charCodeAt_h", int64_t, held_byte, Handle handle, int64_t index) {
    String text = held_by(handle);
    return (uint64_t)index < (uint64_t)length_of(text) ? (uint8_t)bytes_of(text)[index] : -1;
}

// ---- Containers ----

STANDS_IN("nyash.array.birth_h", Handle, box_array, void) { return new_handle(object_value(KIND_ARRAY, new_array())); }

STANDS_IN("nyash.array.get_hi", int64_t, held_item, Handle handle, int64_t index) {
    const Array *array = held_if(handle, KIND_ARRAY);
    if (!array || (uint64_t)index >= (uint64_t)array->length) return 0;
    return is(array->items[index], KIND_INTEGER) ? array->items[index].bits : new_handle(array->items[index]);
}

STANDS_IN("nyash.array.push_hh", int64_t, push_held_item, Handle handle, int64_t item) {
    Array *array = held_if(handle, KIND_ARRAY);
    if (array) append_item(array, any(item));
    return array ? array->length : 0;
}

STANDS_IN("nyash.array.set_hih", int64_t, set_held_item, Handle handle, int64_t index, int64_t item) {
    Array *array = held_if(handle, KIND_ARRAY);
    if (!array || (uint64_t)index > (uint64_t)array->length) return 0;
    if (index == array->length) append_item(array, NULL_VALUE);
    array->items[index] = any(item);
    return 1;
}

STANDS_IN("nyash.map.birth_h", Handle, box_map, void) { return new_handle(object_value(KIND_MAP, allocate(sizeof(Map)))); }

static const Value *held_entry(Handle handle, int64_t key) {
    const Map *map = held_if(handle, KIND_MAP);
    return map ? find_key(map, key_of(any(key))) : NULL;
}

STANDS_IN("nyash.map.has_hh", int64_t, has_held_entry, Handle handle, int64_t key) { return held_entry(handle, key) != NULL; }

STANDS_IN("nyash.map.get_hh", Handle, get_held_entry, Handle handle, int64_t key) {
    const Value *found = held_entry(handle, key);
    return found ? new_handle(*found) : 0;
}

STANDS_IN("nyash.map.set_hh", int64_t, set_held_entry, Handle handle, int64_t key, int64_t value) {
    Map *map = held_if(handle, KIND_MAP);
    if (map) set_key(map, key_of(any(key)), any(value));
    return 0;
}

// ---- The console and the environment ----

STANDS_IN("nyash.console.log", int64_t, log_line, const char *text) {
    Builder line;
    begin_text(&line);
    append_string(&line, string_at(text, strlen(text)));
    append_byte(&line, '\n');
    if (!write_fully(STDOUT, line.bytes, line.length)) {
        stop(NULL, "cannot write to standard output: %s", strerror(*__errno_location()));
    }
    discard_text(&line);
    return 0;
}

static int64_t log_tagged(const char *tag, const char *text) {
    dprintf(STDERR, "[%s] %s\n", tag, text);
    return 0;
}

STANDS_IN("nyash.console.warn", int64_t, log_warning, const char *text) { return log_tagged("warn", text); }
STANDS_IN("nyash.console.error", int64_t, log_error, const char *text) { return log_tagged("error", text); }
STANDS_IN("nyash.debug.trace", int64_t, log_trace, const char *text) { return log_tagged("trace", text); }

STANDS_IN("nyash.env.get", Handle, get_variable, Handle name) {
    const char *value = getenv(to_c_string(any(name), NULL));
    return value ? box_string(value) : 0;
}

STANDS_IN("nyash.env.set", int64_t, set_variable, Handle name, int64_t value) {
    return setenv(to_c_string(any(name), NULL), to_c_string(any(value), NULL), true) == 0;
}

STANDS_IN("nyash.env.argv_get", Handle, box_arguments, void) {
    Array *list = new_array();
    for (const char *const *next = program_arguments; next && *next; next++) {
        if (!is_utf8(*next, strlen(*next))) stop(NULL, "argument %lld is not UTF-8", (long long)list->length + 1);
        append_item(list, copy_text(*next, strlen(*next)));
    }
    return new_handle(object_value(KIND_ARRAY, list));
}

// ---- Starting ----

// Only the part that is touched takes memory.
static const size_t STACK_SIZE = 256 << 20;

static void *call_entry(void *entry) { return (void *)unbox_integer(((Handle (*)(void))entry)()); }

// Gives the program's result. Where the system refuses the large stack, this thread's will have to do.
int64_t run_program(Handle (*entry)(void), const char *const *arguments) {
    program_arguments = arguments;
    ThreadAttributes attributes;
    uintptr_t thread;
    void *result;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, call_entry, entry) != 0) return (int64_t)call_entry(entry);
    pthread_join(thread, &result);
    return (int64_t)result;
}

Handle ny_main(void);
// Never called. Only a program that recurses has it, and only that is worth a thread.
void program_recurses(void) __asm__("nyllvm_recurses") __attribute__((weak));

// The linker calls it `main`, a name that a function of the program may have too.
STANDS_IN("nyllvm_main", int, start_executable, int count, const char *const *words) {
    // A closed pipe is then an error that is reported.
    signal(SIGPIPE, SIG_IGN);
    program_arguments = words + (count > 0);
    return (int)(program_recurses ? run_program(ny_main, program_arguments) : unbox_integer(ny_main()));
}
