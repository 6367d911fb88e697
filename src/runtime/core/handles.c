// Who owns each of the kernel's handles. A runtime object releases its own when it is collected.

#include "heap.h"
#include "kernel.h"

// What an object of the kernel's is taken to cost, in deciding when to collect.
enum { FOREIGN_SIZE = 512 };

typedef struct {
    // The collector does not look here, so this keeps nothing alive.
    Foreign *owner;
    bool is_pinned;
} Ownership;

// By handle. The kernel counts up from 1 and reuses numbers, so the table stays dense.
static Ownership *ownerships;
static Handle ownership_count;

// Retaining it is the one test that both kernels have.
bool is_live_handle(Handle handle) {
    Handle second = handle > 0 ? kernel_retain(handle) : 0;
    if (second != 0) kernel_release(second);
    return second != 0;
}

// NULL for a number that is no handle, as a library may give.
static Ownership *ownership_of(Handle handle) {
    if (handle <= 0) return NULL;
    if (handle >= ownership_count) {
        if (!is_live_handle(handle)) return NULL;
        ownerships = resize(ownerships, 2 * handle * sizeof(Ownership));
        while (ownership_count < 2 * handle) ownerships[ownership_count++] = (Ownership){0};
    }
    return &ownerships[handle];
}

void let_go(Handle handle) {
    if (handle <= 0) return;
    if (handle < ownership_count && (ownerships[handle].owner || ownerships[handle].is_pinned)) return;
    kernel_release(handle);
}

void pin(Handle handle) {
    Ownership *ownership = ownership_of(handle);
    if (ownership) ownership->is_pinned = true;
}

static void release_unmarked(Marks marks) {
    for (Handle handle = 1; handle < ownership_count; handle++) {
        Foreign *owner = ownerships[handle].owner;
        if (!owner || survives(marks, (int64_t)owner)) continue;
        ownerships[handle].owner = NULL;
        let_go(handle);
    }
}

static String foreign_text(const Native *native) { return text_from_handle(((const Foreign *)native)->handle); }

static bool foreign_is_named(const Native *native, const char *type) {
    return kernel_is_type(((const Foreign *)native)->handle, type) != 0;
}

static const NativeClass foreign_class = {"runtime object", foreign_text, foreign_is_named};

Handle handle_of(Value object, Place at) {
    const Foreign *foreign = object_of(object);
    if (foreign->native.class != &foreign_class) stop(at, "cannot pass a plugin box to the runtime");
    return foreign->handle;
}

Value adopt(Handle handle) {
    Ownership *ownership = ownership_of(handle);
    Foreign *foreign = ownership ? ownership->owner : NULL;
    if (!foreign) {
        foreign = allocate(sizeof(Foreign));
        *foreign = (Foreign){{&foreign_class}, handle};
        if (ownership) ownership->owner = foreign;
        release_dead_handles = release_unmarked;
        charge(FOREIGN_SIZE);
    }
    return object_value(KIND_RUNTIME_OBJECT, foreign);
}
