// The heap's addresses, and which of its blocks are free.

#include "heap.h"

static const size_t COMMIT_STEP = 4 << 20;
// Less than this is soon used again.
static const size_t LEAST_GIVEN_BACK = 1 << 20;

Heap heap;

static size_t reserved, committed;
// No free block lies before the first, and no span that was wanted before the second.
static size_t next_single, next_span;

void stop_for_memory(void) { stop(NULL, "out of memory"); }

void *resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory) stop_for_memory();
    return memory;
}

static size_t marks_size(size_t bytes) { return bytes / GRANULE / 8; }
static size_t blocks_size(size_t bytes) { return bytes / BLOCK_SIZE * sizeof(Block); }

static void *reserve(size_t size) { return mmap(NULL, size, PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, 0); }

// Addresses cost nothing until they are committed, so it asks for twice the machine's memory. Under a limit
// it takes less, and leaves some to the rest of the process.
static void reserve_heap(void) {
    size_t wanted = 2 * (size_t)sysconf(SC_PHYS_PAGES) * (size_t)sysconf(SC_PAGESIZE);
    bool was_refused = false;
    for (size_t size = wanted; size >= 4 * COMMIT_STEP; size -= size / 8) {
        reserved = size / COMMIT_STEP * COMMIT_STEP;
        size_t total = reserved + 2 * marks_size(reserved) + blocks_size(reserved);
        size_t margin = was_refused ? total / 8 / COMMIT_STEP * COMMIT_STEP : 0;
        char *memory = reserve(total + margin);
        if (memory == MAP_FAILED) {
            was_refused = true;
            continue;
        }
        if (margin) munmap(memory, margin);
        heap.base = memory + margin;
        heap.marks = (Marks)(heap.base + reserved);
        heap.spare_marks = (Marks)((char *)heap.marks + marks_size(reserved));
        heap.blocks = (Block *)((char *)heap.spare_marks + marks_size(reserved));
        // Huge pages spare a large heap most of its page faults and misses of the TLB. A small one would only grow.
        madvise(heap.base + COMMIT_STEP, reserved - COMMIT_STEP, MADV_HUGEPAGE);
        return;
    }
    stop_for_memory();
}

static void commit(void *memory, size_t size) {
    if (mprotect(memory, size, PROT_READ_WRITE) != 0) stop_for_memory();
}

static void extend_heap(size_t extent) {
    if (!heap.base) reserve_heap();
    // A stray number can point at the end of a block where no whole cell fits, and have that scanned.
    size_t needed = extent + BLOCK_SIZE;
    if (needed > reserved) stop_for_memory();
    if (needed > committed) {
        committed = (needed + COMMIT_STEP - 1) / COMMIT_STEP * COMMIT_STEP;
        commit(heap.base, committed);
        commit(heap.marks, marks_size(committed));
        commit(heap.spare_marks, marks_size(committed));
        commit(heap.blocks, blocks_size(committed));
    }
    heap.extent = extent;
}

// Next fit: the index of the first of `count` free blocks, at or after `*rover`.
static size_t find_blocks(size_t *rover, size_t count) {
    size_t first = *rover, end = first;
    while (end - first < count && end < heap.extent / BLOCK_SIZE) {
        if (heap.blocks[end++].cell_size != 0) first = end;
    }
    *rover = first + count;
    if (*rover * BLOCK_SIZE > heap.extent) extend_heap(*rover * BLOCK_SIZE);
    return first;
}

static bool is_idle(const Block *block) { return block->cell_size == 0 && block->is_dirty; }

static size_t blocks_for(size_t size) { return (size + BLOCK_SIZE - 1) / BLOCK_SIZE; }

// Gives blocks to a cell, or to cells, of this size. Those that were free are zeroed for objects.
static void assign_blocks(size_t first, Space space, size_t cell_size) {
    size_t count = blocks_for(cell_size);
    bool is_large = cell_size > LARGEST_SMALL;
    for (size_t index = first; index < first + count; index++) {
        Block *block = &heap.blocks[index];
        if (space == OBJECT_SPACE && is_idle(block)) memset(heap.base + index * BLOCK_SIZE, 0, BLOCK_SIZE);
        *block = (Block){
            .cell_size = is_large ? count * BLOCK_SIZE : cell_size,
            .origin = first * BLOCK_SIZE,
            .inverse = is_large ? 0 : UINT32_MAX / cell_size + 1,
            .space = space,
            .is_dirty = true,
        };
    }
}

Block *claim_blocks(Space space, size_t cell_size) {
    size_t count = blocks_for(cell_size), first = find_blocks(count == 1 ? &next_single : &next_span, count);
    assign_blocks(first, space, cell_size);
    return &heap.blocks[first];
}

bool extend_cell(Cell cell, size_t size) {
    if (cell.size <= LARGEST_SMALL) return false;
    size_t first = cell.offset / BLOCK_SIZE, end = first + blocks_for(size);
    for (size_t index = first + blocks_for(cell.size); index < end && index < heap.extent / BLOCK_SIZE; index++) {
        if (heap.blocks[index].cell_size != 0) return false;
    }
    if (end * BLOCK_SIZE > heap.extent) extend_heap(end * BLOCK_SIZE);
    assign_blocks(first, OBJECT_SPACE, size);
    return true;
}

// The system takes whole pages, which may be as large as two blocks.
static void give_back(size_t first, size_t end) {
    first += first % 2;
    end -= end % 2;
    if (first >= end || madvise(heap.base + first * BLOCK_SIZE, (end - first) * BLOCK_SIZE, MADV_DONTNEED) != 0) return;
    while (first < end) heap.blocks[first++].is_dirty = false;
}

void abandon(const void *storage) {
    Cell cell = cell_at((int64_t)storage);
    if (cell.size <= LARGEST_SMALL) return;
    size_t first = cell.offset / BLOCK_SIZE, end = first + blocks_for(cell.size);
    for (size_t index = first; index < end; index++) heap.blocks[index].cell_size = 0;
    if (cell.size >= LEAST_GIVEN_BACK) give_back(first, end);
}

void rewind_blocks(size_t spare) {
    next_single = next_span = 0;
    size_t count = heap.extent / BLOCK_SIZE, index = 0;
    for (size_t idle = 0; index < count && idle < spare; index++) {
        if (is_idle(&heap.blocks[index])) idle += BLOCK_SIZE;
    }
    for (; index < count; index++) {
        size_t first = index;
        while (index < count && is_idle(&heap.blocks[index])) index++;
        give_back(first, index);
    }
}
