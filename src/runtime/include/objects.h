// The layouts of objects, and of the constants that `lower` makes.

#pragma once

#include "value.h"

enum { FIRST_ITEMS = 2 };

// `items` begins as `first`. Whatever lies past the length is null, so that it keeps nothing alive.
typedef struct {
    int64_t length;
    Value *items;
    int64_t capacity;
    // Its text is being written, so meeting it again is a cycle.
    bool is_open;
    Value first[FIRST_ITEMS];
} Array;

// The key is packed as `core/map.c` says. A free entry is all zeros.
typedef struct {
    Value key;
    Value value;
} Entry;

typedef struct {
    int64_t length;
    Entry *entries;
    // A power of two, or 0.
    uint64_t capacity;
    // Takes a hash to an index.
    uint64_t shift;
} Map;

// Made by `lower`. Its address is the class's identity.
typedef struct {
    String name;
    int64_t field_count;
    const String *field_names;
    // From 1 up, for dispatchers to switch on.
    int64_t number;
} Class;

typedef struct {
    const Class *class;
    // The fields that the class does not declare, once one is set.
    Map *extras;
    Value fields[];
} Box;

// Made by `lower`: a field's name, and its slot in the class in which it is expected, or was last found.
typedef struct {
    String name;
    const Class *class;
    int64_t slot;
} Field;

// Made by `lower`.
typedef struct {
    String enum_name;
    String name;
    int64_t tag;
} Variant;

typedef struct {
    const Variant *variant;
    Value payload;
} Enum;

// The target's bits are inverted, which hides it from the collector. An expired one's kind is null.
typedef struct {
    Value hidden;
} Weak;

typedef struct {
    Value result;
    // In microseconds of the monotonic clock.
    int64_t ready_at;
} Future;

typedef struct Native Native;

// What a class of native boxes does. Going through it links only the classes that a program makes.
typedef struct {
    // What messages call one.
    const char *noun;
    String (*text)(const Native *);
    bool (*is_named)(const Native *, const char *type);
} NativeClass;

// The first member of every native box and runtime object.
struct Native {
    const NativeClass *class;
};

// An object of the kernel's. One in the table of `core/handles.c` releases its handle when it is freed.
typedef struct {
    Native native;
    int64_t handle;
} Foreign;

// Made by `lower`: the memory of `load` and `store`. The first store puts it on the list of roots.
typedef struct Global {
    Value value;
    struct Global *next;
    bool is_listed;
} Global;

// A slot holds a live value at each safepoint from `first` to `last`.
typedef struct {
    uint32_t slot;
    uint32_t first;
    uint32_t last;
} LiveRange;

// Made by `lower`, for each function that has a `Frame`.
typedef struct {
    // In a program with weak references, this many slots are roots whether they are live or not.
    uint32_t held_count;
    uint32_t range_count;
    LiveRange ranges[];
} RootMap;

// The roots of one call, on the stack. A slot has the bits of a value.
typedef struct Frame {
    struct Frame *caller;
    const RootMap *map;
    // The one that the call is at.
    int64_t safepoint;
    int64_t slots[];
} Frame;
