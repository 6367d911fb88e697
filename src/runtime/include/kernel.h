// The symbols of Hakorune's runtime, `libnyash_kernel.a`, that the library calls of its own accord.
// `core/stand_in.c` has each that is not weak.
//
// The kernel knows an object by a handle, a small positive number that it cannot tell from an integer.
// So integers are boxed on the way in, and never guessed at on the way out.

#pragma once

#include "files.h"

typedef int64_t Handle;

#define IN_BOTH(symbol) __asm__(symbol)
// NULL when linked with the kernel of February 2026.
#define SINCE_MAY(symbol) __asm__(symbol) __attribute__((weak))

int64_t kernel_is_type(Handle, const char *type) IN_BOTH("nyash.any.is_type_h");
int64_t kernel_length(Handle) IN_BOTH("nyash.any.length_h");
Handle kernel_text(Handle) IN_BOTH("nyash.any.toString_h");
Handle kernel_retain(Handle) IN_BOTH("nyrt_handle_retain_h");
void kernel_release(Handle) IN_BOTH("nyrt_handle_release_h");

Handle kernel_box_integer(int64_t) IN_BOTH("nyash.box.from_i64");
Handle kernel_box_bool(int64_t) SINCE_MAY("nyash.box.from_bool");
Handle kernel_box_float(double) SINCE_MAY("nyash.box.from_f64");
Handle kernel_box_string(const char *) IN_BOTH("nyash.box.from_i8_string");
int64_t kernel_integer(Handle) IN_BOTH("nyash.integer.get_h");
int64_t kernel_bool(Handle) IN_BOTH("nyash.bool.get_h");
int64_t kernel_float_bits(Handle) IN_BOTH("nyash.float.get_bits_h");
int64_t kernel_string_byte(Handle, int64_t index) IN_BOTH("nyash.string.charCodeAt_h");
// Only the kernel of May needs it.
char *kernel_c_string(Handle) SINCE_MAY("nyash.string.to_i8p_h");

Handle kernel_array_new(void) IN_BOTH("nyash.array.birth_h");
int64_t kernel_array_get(Handle, int64_t index) IN_BOTH("nyash.array.get_hi");
int64_t kernel_array_set(Handle, int64_t index, Handle value) IN_BOTH("nyash.array.set_hih");
int64_t kernel_array_push(Handle, Handle value) IN_BOTH("nyash.array.push_hh");

Handle kernel_map_new(void) IN_BOTH("nyash.map.birth_h");
Handle kernel_map_get(Handle, Handle key) IN_BOTH("nyash.map.get_hh");
int64_t kernel_map_has(Handle, Handle key) IN_BOTH("nyash.map.has_hh");
int64_t kernel_map_set(Handle, Handle key, Handle value) IN_BOTH("nyash.map.set_hh");

int64_t kernel_file_open(Handle, Handle path, Handle mode) SINCE_MAY("nyash.file.open_hhh");
Handle kernel_file_read(Handle) SINCE_MAY("nyash.file.read_h");
Handle kernel_file_read_bytes(Handle) SINCE_MAY("nyash.file.read_bytes_h");
int64_t kernel_file_close(Handle) SINCE_MAY("nyash.file.close_h");

int64_t kernel_log(const char *) IN_BOTH("nyash.console.log");
int64_t kernel_warn(const char *) IN_BOTH("nyash.console.warn");
int64_t kernel_error(const char *) IN_BOTH("nyash.console.error");
int64_t kernel_trace(const char *) IN_BOTH("nyash.debug.trace");

Handle kernel_env_get(Handle name) IN_BOTH("nyash.env.get");
int64_t kernel_env_set(Handle name, Handle value) IN_BOTH("nyash.env.set");
Handle kernel_arguments(void) IN_BOTH("nyash.env.argv_get");

// Never called. Both kernels have it, and the stand-in does not.
void kernel_loads_plugins(void) __asm__("nyash.box.birth_h") __attribute__((weak));

// Only `--run` has it: where the file that the program calls `path` is. It lasts until the next call.
const char *stand_in_locate(const char *path) __asm__("nyllvm.locate_file") __attribute__((weak));

#pragma GCC visibility push(hidden)

// ---- handles.c ----

// The runtime object for a handle. It owns the handle from now on.
Value adopt(Handle handle);
// Releases a handle, unless a runtime object owns it or it is pinned.
void let_go(Handle handle);
// Never releases the handle: something that cannot be traced may hold its number.
void pin(Handle handle);
bool is_live_handle(Handle handle);
// A runtime object's handle. It stops on a plugin box that the program has made, which has none.
Handle handle_of(Value object, Place at);

// ---- export.c, import.c ----

// A handle for a value, to `let_go` of. Containers are copied.
Handle to_handle(Value value, Place at);
// The same for a value that the callee may store. May's arrays hold an object by its handle's number alone.
Handle to_stored_handle(Value value, Place at);
// A string's handle for a value's text.
Handle text_to_handle(Value value, Place at);

// Each of these takes the handle over.
Value from_handle(Handle handle);
String text_from_handle(Handle handle);
// NULL, which is how the kernel fails, gives the empty string.
String from_c_string(char *text);
// For a result that is raw if it is an integer or a bool. `expected` is a `Kind`, or -1 if nothing says.
Value from_mixed(int64_t raw, int64_t expected, Place at);

// ---- loans.c ----

// Watches a copy of a container, or its value for a key if that is not 0.
void lend(Handle container, Handle key);
// Set by the first loan, so that other programs link none of this.
extern void (*check_loans_at_end)(void);

// ---- kernel_boxes.c ----

// A call of a runtime object's method.
typedef struct {
    Value receiver;
    const char *method;
    int64_t count;
    const Value *args;
    // What `from_mixed` is told of the result.
    int64_t expected;
    Place at;
} Call;

Value call_kernel_box(const Call *call);

#pragma GCC visibility pop
