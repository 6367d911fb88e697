// Marking (McCarthy, 1960), from the frames that compiled code links together (Henderson, 2002).
//
// The roots are exact. Within an object, any word that points into the heap counts as a reference,
// so the collector needs no layouts. Nothing moves.

#include "heap.h"

Frame *newest_frame;
Global *listed_globals;
size_t (*expire_weak_references)(Marks marks);
void (*release_dead_handles)(Marks marks);
void (*finish_dead_plugin_boxes)(Marks marks);

typedef int64_t __attribute__((may_alias)) Word;

typedef struct {
    const Word *next;
    const Word *end;
} Words;

// A local copy of all that marking reads, which the compiler can keep in registers.
typedef struct {
    Heap heap;
    Marks marks;
    // The objects that are marked, and not yet scanned.
    Words *bottom, *top, *limit;
} Marker;

static Words *mark_stack;
static size_t mark_stack_size;

INLINE void mark(Marker *marker, int64_t address) {
    Cell cell = cell_in(&marker->heap, address);
    if (cell.size == 0 || is_marked(marker->marks, cell.offset)) return;
    *mark_word(marker->marks, cell.offset) |= mark_bit(cell.offset);
    if (cell.space == TEXT_SPACE) return;
    if (unlikely(marker->top == marker->limit)) {
        size_t count = mark_stack_size;
        mark_stack_size = 2 * count + 256;
        marker->bottom = mark_stack = resize(mark_stack, mark_stack_size * sizeof(Words));
        marker->top = mark_stack + count;
        marker->limit = mark_stack + mark_stack_size;
    }
    const char *start = marker->heap.base + cell.offset;
    *marker->top++ = (Words){(const Word *)start, (const Word *)(start + cell.size)};
}

static bool is_live_at(LiveRange range, int64_t safepoint) {
    return range.first <= safepoint && safepoint <= range.last;
}

INLINE size_t mark_roots(Marker *marker) {
    size_t visited = 0;
    for (const Frame *frame = newest_frame; frame; frame = frame->caller) {
        const RootMap *map = frame->map;
        for (uint32_t slot = 0; slot < map->held_count; slot++) mark(marker, frame->slots[slot]);
        uint32_t range_count = map->held_count == 0 ? map->range_count : 0;
        for (const LiveRange *range = map->ranges; range < map->ranges + range_count; range++) {
            if (is_live_at(*range, frame->safepoint)) mark(marker, frame->slots[range->slot]);
        }
        visited += 1 + map->held_count + range_count;
    }
    for (const Global *global = listed_globals; global; global = global->next, visited++) {
        mark(marker, global->value.bits);
    }
    return visited;
}

// Objects that were made together lie together, within about this many bytes, and are marked at once.
enum { NEIGHBOURHOOD = 2048 };

INLINE bool is_near(const Word *a, const Word *b) {
    return (size_t)a - (size_t)b + NEIGHBOURHOOD <= 2 * NEIGHBOURHOOD;
}

// Not every processor follows a walk that jumps about, and a tree may lie in either order.
INLINE void fetch_around(const Word *word) {
    __builtin_prefetch((const void *)((size_t)word - NEIGHBOURHOOD / 2));
    __builtin_prefetch((const void *)((size_t)word + NEIGHBOURHOOD / 2));
}

// Any other object waits in a short queue while it is fetched (Cher, Hosking and Vijaykumar, 2004).
INLINE size_t mark_reachable(Marker *marker) {
    enum { QUEUE = 8 };
    Words queue[QUEUE];
    size_t visited = 0;
    for (size_t taken = 0, added = 0;; taken++) {
        for (; added - taken < QUEUE && marker->top > marker->bottom; added++) {
            queue[added % QUEUE] = *--marker->top;
            __builtin_prefetch(queue[added % QUEUE].next);
        }
        if (taken == added) return visited;
        for (Words words = queue[taken % QUEUE];; words = *--marker->top) {
            fetch_around(words.next);
            visited += words.end - words.next;
            for (const Word *word = words.next; word < words.end; word++) mark(marker, *word);
            if (marker->top == marker->bottom || !is_near(marker->top[-1].next, words.next)) break;
        }
    }
}

// `*root_count` becomes the number of roots. Returns the other words visited.
static size_t mark_all(Marks marks, size_t *root_count) {
    size_t mark_words = heap.extent / GRANULE / 64;
    memset(marks, 0, mark_words * sizeof *marks);
    Marker marker = {heap, marks, mark_stack, mark_stack, mark_stack + mark_stack_size};
    *root_count = mark_roots(&marker);
    size_t visited = mark_words / 8 + mark_reachable(&marker);
    return visited + (expire_weak_references ? expire_weak_references(marks) : 0);
}

size_t trace(Marks marks) {
    size_t root_count, visited = mark_all(marks, &root_count);
    return root_count + visited;
}

void collect(Frame *frame, const RootMap *map, int64_t safepoint) {
    Frame *linked = newest_frame;
    if (frame) {
        // A function that calls nothing which collects has not linked its frame.
        if (frame != linked) *frame = (Frame){linked, map, 0};
        frame->safepoint = safepoint;
        newest_frame = frame;
    }
    size_t root_count;
    mark_all(heap.marks, &root_count);
    if (release_dead_handles) release_dead_handles(heap.marks);
    if (finish_dead_plugin_boxes) finish_dead_plugin_boxes(heap.marks);
    sweep(root_count * sizeof(Word));
    newest_frame = linked;
}

static bool is_slot_live(const RootMap *map, uint32_t slot, int64_t safepoint) {
    // The ranges of a function that holds its values are in the order of their slots.
    const LiveRange *range = map->ranges, *end = map->ranges + map->range_count;
    for (size_t count = map->range_count; count > 0;) {
        size_t half = count / 2;
        bool is_before = range[half].slot < slot || (range[half].slot == slot && range[half].last < safepoint);
        range += is_before ? half + 1 : 0;
        count = is_before ? count - half - 1 : half;
    }
    return range < end && range->slot == slot && is_live_at(*range, safepoint);
}

// `release_strong`: the frame stops holding the object in `slot`, but for values that are still to be read.
HELPER void release(Frame *frame, int64_t slot, Value value) {
    int64_t object = frame->slots[slot];
    bool is_counted = is(value, KIND_ARRAY) || is(value, KIND_MAP) || is(value, KIND_BOX) ||
                      is(value, KIND_ENUM) || is(value, KIND_NATIVE_BOX) || is(value, KIND_RUNTIME_OBJECT);
    if (!is_counted || object == 0) return;
    for (uint32_t other = 0; other < frame->map->held_count; other++) {
        if (frame->slots[other] == object && !is_slot_live(frame->map, other, frame->safepoint)) frame->slots[other] = 0;
    }
}
