// What compiled code tells the collector. `lower/roots` decides where.

#include "core.h"

HELPER void enter(Frame *frame, const RootMap *map) {
    frame->caller = newest_frame;
    frame->map = map;
    newest_frame = frame;
}

HELPER void leave(Frame *frame) { newest_frame = frame->caller; }

// The only place where a collection starts.
HELPER void poll(Frame *frame, const RootMap *map, int64_t safepoint) {
    if (unlikely(is_collection_due)) collect(frame, map, safepoint);
}

HELPER Value global_get(const Global *global) { return load(&global->value); }

HELPER void global_set(Global *global, Value value) {
    store(&global->value, value);
    if (likely(global->is_listed)) return;
    global->is_listed = true;
    global->next = listed_globals;
    listed_globals = global;
}
