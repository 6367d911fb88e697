// What the core offers to the inline layer, and to itself.

#pragma once

#include "libc.h"
#include "objects.h"

#pragma GCC visibility push(hidden)

// ---- heap.c, collect.c ----

enum { GRANULE = 16, SMALL_SIZES = 8, SIZE_CLASSES = SMALL_SIZES + 28 };

// Free cells of one size that lie side by side.
typedef struct {
    char *next;
    char *end;
} Run;

extern Run object_runs[SIZE_CLASSES];
// Volatile, because the functions that set it are said to be pure.
extern volatile bool is_collection_due;
extern Frame *newest_frame;
extern Global *listed_globals;

// Finds the next run of a size class, and gives its first cell.
char *refill_objects(size_t size_class);
// Zeroed memory that the collector scans. No allocation collects, so the library needs no roots.
void *allocate_any(size_t size);
// `frame` is the caller's, or NULL if it has no roots.
__attribute__((cold)) void collect(Frame *frame, const RootMap *map, int64_t safepoint);

// The same as `allocate_any`. For a small constant size it is the bump of a pointer.
INLINE void *allocate(size_t size) {
    size_t size_class = (size - 1) / GRANULE;
    if (size_class >= SMALL_SIZES) return allocate_any(size);
    Run *run = &object_runs[size_class];
    char *cell = run->next;
    if (unlikely(cell == run->end)) cell = refill_objects(size_class);
    run->next = cell + (size_class + 1) * GRANULE;
    return cell;
}

// ---- stop.c ----

STOPS __attribute__((format(printf, 2, 3))) void stop(Place at, const char *format, ...);
// `format` has one `%s`, for the value's kind.
STOPS void stop_on_kind(Value value, const char *format, Place at);
STOPS void stop_on_operands(Value a, Value b, const char *symbol, Place at);
STOPS void stop_on_order(Value a, Value b, Place at);
STOPS void stop_on_division(int64_t divisor, Place at);
STOPS void stop_on_method(Value receiver, const char *method, Place at);
STOPS void stop_on_cast(Value value, const char *type, Place at);
STOPS void stop_on_argument(Value argument, Kind expected, const char *callee, Place at);

INLINE Value receiver_of(Value receiver, Kind kind, const char *method, Place at) {
    if (unlikely(!is(receiver, kind))) stop_on_method(receiver, method, at);
    return receiver;
}

INLINE Value argument_of(Value argument, Kind kind, const char *callee, Place at) {
    if (unlikely(!is(argument, kind))) stop_on_argument(argument, kind, callee, at);
    return argument;
}

INLINE int64_t index_of(Value argument, const char *callee, Place at) {
    return argument_of(argument, KIND_INTEGER, callee, at).bits;
}

// ---- string.c, search.c, text.c ----

// The bytes of the strings, joined. The caller adds up the lengths, and may need no more than that.
PURE const char *join_2(String a, String b);
PURE const char *join_3(String a, String b, String c);
PURE const char *join_all(const String *pieces, int64_t count);
// The bytes of a piece of a string, copied if sharing them would keep a much larger string alive.
PURE const char *detach(String piece);
// A piece with any bounds. As in the VM, it is empty if they are reversed or cut a character.
PURE String cut_clamped(String string, int64_t start, int64_t end);
PURE String cut_spaces(String string);
// Negative, zero or positive.
PURE int compare_strings(String a, String b);
// The first match at or after `from`, or -1.
PURE int64_t find_first(String string, String needle, int64_t from);
// The last match that starts at or before `from`, or -1.
PURE int64_t find_last(String string, String needle, int64_t from);
PURE String write_integer(int64_t number);
String write_value(Value value);

INLINE String text_of(Value value) {
    if (likely(is(value, KIND_STRING))) return value;
    String text = is(value, KIND_INTEGER) ? write_integer(value.bits) : write_value(value);
    return string_at(bytes_of(text), length_of(text));
}

// Each character once, for the strings of one byte.
extern const char ascii[128];

// One of the two must be a string. Against a literal, the optimiser turns this into plain loads.
INLINE bool is_same_string(Value a, Value b) {
    int64_t length = length_of(b);
    if (a.head != b.head) return false;
    if (length == 1) return *bytes_of(a) == *bytes_of(b);
    return memcmp(bytes_of(a), bytes_of(b), length) == 0;
}

// ---- operators.c ----

// Whether `a + b` joins their texts.
INLINE bool are_addends(Value a, Value b) {
    return (is(a, KIND_STRING) && !is(b, KIND_NULL)) || (is(b, KIND_STRING) && !is(a, KIND_NULL));
}

// Rust's `as`, which saturates. The number is not NaN.
INLINE int64_t truncated(double number) {
    return number >= 0x1p63 ? INT64_MAX : number <= -0x1p63 ? INT64_MIN : (int64_t)number;
}

// `a + b`, unless both are integers or bools.
Value add_others(Value a, Value b, Place at);
PURE bool are_equal(Value a, Value b);

// ---- array.c, map.c, field.c ----

void reserve_items(Array *array, int64_t wanted);
void grow_array(Array *array);

INLINE Array *new_array(void) {
    Array *array = allocate(sizeof(Array));
    array->items = array->first;
    array->capacity = FIRST_ITEMS;
    return array;
}

INLINE void append_item(Array *array, Value value) {
    int64_t length = array->length;
    if (unlikely(length == array->capacity)) grow_array(array);
    store(&array->items[length], value);
    array->length = length + 1;
}

// A key is an integer or a string.
INLINE Value key_of(Value key) { return is(key, KIND_INTEGER) || is(key, KIND_STRING) ? key : write_value(key); }

// The key's value, or NULL.
PURE Value *find_key(const Map *map, Value key);
void set_key(Map *map, Value key, Value value);
// The entries in the order of their keys, which are strings here. The caller frees the list.
Entry *list_entries(const Map *map);

// These note in `field` where they found it.
Value read_field(Value owner, Field *field);
void write_field(Value owner, Field *field, Value value, Place at);

// ---- weak.c, console.c ----

// A weak reference's target, or null if that can no longer be reached.
Value observe(Weak *weak);

extern const Native the_console;

#pragma GCC visibility pop
