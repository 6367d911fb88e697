// Weak references. Whether one has expired is found by tracing when it is looked at, so the answer
// does not depend on when collections happen.

#include "heap.h"

// Tracing at every look would be quadratic. Once this many words have been visited, each look earns
// a few more, and a reference lives on until they pay for a trace.
enum { FIRST_CREDIT = 1 << 26, CREDIT_PER_LOOK = 64 };
// Most targets that are alive are held by a recent call, which settles it without a trace.
enum { SLOTS_SEARCHED = 512 };

static int64_t credit = FIRST_CREDIT;

static struct {
    Weak **items;
    size_t count;
    size_t capacity;
} unexpired;

static size_t expire_unmarked(Marks marks) {
    size_t count = unexpired.count;
    unexpired.count = 0;
    for (size_t index = 0; index < count; index++) {
        Weak *weak = unexpired.items[index];
        if (!survives(marks, (int64_t)weak)) continue;
        if (survives(marks, ~weak->hidden.bits)) unexpired.items[unexpired.count++] = weak;
        else weak->hidden = NULL_VALUE;
    }
    return count;
}

static bool is_held_nearby(int64_t target) {
    size_t searched = 0;
    for (const Frame *frame = newest_frame; frame && searched < SLOTS_SEARCHED; frame = frame->caller) {
        for (uint32_t slot = 0; slot < frame->map->held_count; slot++) {
            if (frame->slots[slot] == target) return true;
        }
        searched += frame->map->held_count;
    }
    return false;
}

Value observe(Weak *weak) {
    if (is(weak->hidden, KIND_NULL)) return NULL_VALUE;
    Value target = {weak->hidden.head, ~weak->hidden.bits};
    credit += CREDIT_PER_LOOK;
    if (credit > 0 && !is_held_nearby(target.bits)) credit -= trace(heap.spare_marks);
    return is(weak->hidden, KIND_NULL) ? NULL_VALUE : target;
}

HELPER Ref weak_new(Value target, Place at) {
    if (!is_object(target) || is(target, KIND_STRING) || is(target, KIND_WEAK_REFERENCE) || is(target, KIND_FUTURE)) {
        stop_on_kind(target, "cannot make a weak reference to %s", at);
    }
    Weak *weak = allocate(sizeof(Weak));
    weak->hidden = (Value){target.head, ~target.bits};
    if (unexpired.count == unexpired.capacity) {
        unexpired.capacity = 2 * unexpired.capacity + 16;
        unexpired.items = resize(unexpired.items, unexpired.capacity * sizeof(Weak *));
    }
    unexpired.items[unexpired.count++] = weak;
    expire_weak_references = expire_unmarked;
    return (Ref)weak;
}

// As in the VM, any other value passes through.
HELPER Value weak_load(Value value) { return is(value, KIND_WEAK_REFERENCE) ? observe(object_of(value)) : value; }
