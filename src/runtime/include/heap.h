// The heap, as the allocator and the collector see it.
//
// It is one range of addresses, in blocks. A block holds cells of one size, or is part of one large cell.
// So any address leads to its cell by arithmetic, and a cell needs no header.

#pragma once

#include "core.h"

#pragma GCC visibility push(hidden)

enum { BLOCK_SIZE = 32 << 10, LARGEST_SMALL = BLOCK_SIZE / 2 };

typedef enum : uint8_t { OBJECT_SPACE, TEXT_SPACE, SPACES } Space;

typedef struct Block {
    // 0 in a free block.
    size_t cell_size;
    // The offset in the heap of the block's first cell, or of the large cell.
    size_t origin;
    // The next block of this size that has free cells.
    struct Block *next;
    // 2^32 / cell_size, rounded up; 0 for a large cell.
    uint32_t inverse;
    Space space;
    // It has been used since the system gave it, so it takes memory and is not zero.
    bool is_dirty;
} Block;

// A bit for each granule of the heap, set at the first granule of a cell that has been reached.
typedef uint64_t *Marks;

typedef struct {
    char *base;
    // The bytes of the blocks that have ever been used.
    size_t extent;
    Block *blocks;
    // Those of the last collection, from which cells are being handed out.
    Marks marks;
    // For tracing without collecting.
    Marks spare_marks;
} Heap;

extern Heap heap;
extern Run text_runs[SIZE_CLASSES];

// Its size is 0 if the address was in none.
typedef struct {
    size_t offset;
    size_t size;
    Space space;
} Cell;

INLINE Cell cell_in(const Heap *heap, int64_t address) {
    size_t offset = (size_t)address - (size_t)heap->base;
    if (offset >= heap->extent) return (Cell){0};
    const Block *block = &heap->blocks[offset / BLOCK_SIZE];
    size_t index = offset % BLOCK_SIZE * block->inverse >> 32;
    return (Cell){block->origin + index * block->cell_size, block->cell_size, block->space};
}

INLINE Cell cell_at(int64_t address) { return cell_in(&heap, address); }

INLINE uint64_t *mark_word(Marks marks, size_t offset) { return &marks[offset / GRANULE / 64]; }
INLINE uint64_t mark_bit(size_t offset) { return (uint64_t)1 << (offset / GRANULE % 64); }
INLINE bool is_marked(Marks marks, size_t offset) { return *mark_word(marks, offset) & mark_bit(offset); }

// What is not in the heap is static, and never dies.
INLINE bool survives(Marks marks, int64_t address) {
    Cell cell = cell_at(address);
    return cell.size == 0 || is_marked(marks, cell.offset);
}

// Up to `SMALL_SIZES` granules there is a class for each number. Then there are four to each doubling.
INLINE size_t class_of_size(size_t size) {
    if (size <= SMALL_SIZES * GRANULE) return (size - 1) / GRANULE;
    size_t power = 63 - __builtin_clzll(size - 1);
    return SMALL_SIZES + 4 * (power - 7) + ((size - 1) >> (power - 2) & 3);
}

INLINE size_t size_of_class(size_t size_class) {
    if (size_class < SMALL_SIZES) return (size_class + 1) * GRANULE;
    size_t step = size_class - SMALL_SIZES;
    return (5 + step % 4) << (5 + step / 4);
}

// A cell of text that is larger than this begins with a `Buffer`.
enum { LONGEST_BARE = 64 };
// A string may share a cell of up to this many times its length.
enum { MOST_PINNED = 4 };

INLINE bool may_share(Cell cell, size_t length) { return cell.size <= MOST_PINNED * length + LONGEST_BARE; }

// A piece of a string that may be stored. Most share a small cell or a literal, and need no call.
INLINE String kept(String piece) {
    int64_t length = length_of(piece);
    const char *bytes = length == 1 ? &ascii[(uint8_t)*bytes_of(piece)]
                      : likely(length > 1 && may_share(cell_at(piece.bits), length)) ? bytes_of(piece) : detach(piece);
    return (String){piece.head, (int64_t)bytes};
}

// ---- blocks.c ----

// Gives free blocks to a cell, or to cells, of this size. An object's are zeroed.
Block *claim_blocks(Space space, size_t cell_size);
// Makes a large cell of objects this large, if the blocks after it are free.
bool extend_cell(Cell cell, size_t size);
// Frees a container's outgrown storage at once if it is large. Nothing else may point into it.
void abandon(const void *storage);
// Starts the search for free blocks again, and gives the system all of them but `spare` bytes.
void rewind_blocks(size_t spare);
// `realloc`, for the library's own tables.
void *resize(void *memory, size_t size);
STOPS void stop_for_memory(void);

// ---- heap.c ----

char *refill_text(size_t size_class);
char *allocate_in(Space space, size_t size);
// Counts memory towards the next collection.
void charge(size_t size);
// Makes the unmarked cells free. `root_bytes` is what the roots added to the cost of marking.
void sweep(size_t root_bytes);

// ---- collect.c ----

// Marks all that the roots reach, and expires the weak references to the rest. Returns the words visited.
size_t trace(Marks marks);

// Set by the first weak reference, runtime object and plugin box, so that other programs link none of them.
extern size_t (*expire_weak_references)(Marks marks);
extern void (*release_dead_handles)(Marks marks);
extern void (*finish_dead_plugin_boxes)(Marks marks);

#pragma GCC visibility pop
