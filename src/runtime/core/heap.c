// Handing out cells, and deciding when to collect.
//
// Sweeping is lazy (Hughes, 1982): a collection only sorts the blocks into empty, full and partly free.
// The allocator then bumps a pointer through each gap between marked cells, so a dead object costs nothing.

#include "heap.h"

// A small heap stays in the processor's cache. A large one may double between collections.
static const size_t LEAST_ALLOWANCE = 256 << 10, GENEROUS_ALLOWANCE = 16 << 20;
static const size_t LEAST_SPARE = 4 << 20;
enum { POISON = 0xDB };

Run object_runs[SIZE_CLASSES], text_runs[SIZE_CLASSES];
volatile bool is_collection_due;

// Where the runs of one size come from.
typedef struct {
    Block *partly_free;
    // What is left to search of the current block, as offsets in the heap.
    size_t next, end;
    // The size of the current run, which is charged once it has been used.
    size_t lent;
} Supply;

static Supply supplies[SPACES][SIZE_CLASSES];
static size_t allocated, allowance = LEAST_ALLOWANCE;

// For tests: collect at every safepoint, and overwrite what is freed.
static bool is_stressed(void) {
    static enum { UNKNOWN, NO, YES } answer;
    if (answer == UNKNOWN) {
        const char *setting = getenv("NYLLVM_GC_STRESS");
        answer = setting && strcmp(setting, "1") == 0 ? YES : NO;
    }
    return answer == YES;
}

void charge(size_t size) {
    allocated += size;
    if (allocated >= allowance || is_stressed()) is_collection_due = true;
}

static size_t end_of_cells(const Block *block) {
    return block->origin + BLOCK_SIZE / (uint32_t)block->cell_size * block->cell_size;
}

// The first marked cell from `offset` on, or else `end`.
static size_t next_marked(size_t offset, size_t end) {
    const size_t WORD_SPAN = 64 * GRANULE;
    uint64_t word = *mark_word(heap.marks, offset) & -mark_bit(offset);
    for (offset -= offset % WORD_SPAN; word == 0; word = *mark_word(heap.marks, offset)) {
        offset += WORD_SPAN;
        if (offset >= end) return end;
    }
    offset += __builtin_ctzll(word) * GRANULE;
    return offset < end ? offset : end;
}

static Run next_run(Space space, size_t size_class) {
    Supply *supply = &supplies[space][size_class];
    size_t size = size_of_class(size_class);
    for (;;) {
        size_t start = supply->next;
        while (start < supply->end && is_marked(heap.marks, start)) start += size;
        if (start < supply->end) {
            supply->next = next_marked(start, supply->end);
            if (space == OBJECT_SPACE) memset(heap.base + start, 0, supply->next - start);
            return (Run){heap.base + start, heap.base + supply->next};
        }
        Block *block = supply->partly_free;
        if (!block) break;
        supply->partly_free = block->next;
        supply->next = block->origin;
        supply->end = end_of_cells(block);
    }
    supply->next = supply->end;
    Block *block = claim_blocks(space, size);
    return (Run){heap.base + block->origin, heap.base + end_of_cells(block)};
}

static char *refill(Space space, size_t size_class, Run *run) {
    Supply *supply = &supplies[space][size_class];
    charge(supply->lent);
    *run = next_run(space, size_class);
    supply->lent = run->end - run->next;
    return run->next;
}

char *refill_objects(size_t size_class) { return refill(OBJECT_SPACE, size_class, &object_runs[size_class]); }
char *refill_text(size_t size_class) { return refill(TEXT_SPACE, size_class, &text_runs[size_class]); }

char *allocate_in(Space space, size_t size) {
    if (size > LARGEST_SMALL) {
        Block *block = claim_blocks(space, size);
        charge(block->cell_size);
        return heap.base + block->origin;
    }
    size_t size_class = class_of_size(size);
    Run *run = space == OBJECT_SPACE ? &object_runs[size_class] : &text_runs[size_class];
    char *cell = run->next == run->end ? refill(space, size_class, run) : run->next;
    run->next = cell + size_of_class(size_class);
    return cell;
}

void *allocate_any(size_t size) { return allocate_in(OBJECT_SPACE, size); }

static size_t count_marked(const Block *block) {
    const uint64_t *words = mark_word(heap.marks, block->origin);
    size_t count = 0;
    for (size_t index = 0; index < BLOCK_SIZE / GRANULE / 64; index++) {
        if (words[index]) count += __builtin_popcountll(words[index]);
    }
    return count;
}

static void poison_dead_cells(const Block *block) {
    for (size_t start = block->origin, end = end_of_cells(block); start < end; start += block->cell_size) {
        size_t marked = next_marked(start, end);
        memset(heap.base + start, POISON, marked - start);
        start = marked;
    }
}

// Returns the bytes in the block that are alive.
static size_t sweep_block(Block *block) {
    size_t size = block->cell_size;
    if (size > LARGEST_SMALL) {
        if (is_marked(heap.marks, block->origin)) return BLOCK_SIZE;
        if (is_stressed()) memset(heap.base + (block - heap.blocks) * BLOCK_SIZE, POISON, BLOCK_SIZE);
        block->cell_size = 0;
        return 0;
    }
    if (is_stressed()) poison_dead_cells(block);
    size_t live = count_marked(block) * size;
    if (live == 0) {
        block->cell_size = 0;
    } else if (live + size <= BLOCK_SIZE) {
        Supply *supply = &supplies[block->space][class_of_size(size)];
        block->next = supply->partly_free;
        supply->partly_free = block;
    }
    return live;
}

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

void sweep(size_t root_bytes) {
    memset(object_runs, 0, sizeof object_runs);
    memset(text_runs, 0, sizeof text_runs);
    memset(supplies, 0, sizeof supplies);
    // Even free blocks take a little time to pass over.
    size_t cost = root_bytes + heap.extent / 32;
    for (size_t index = heap.extent / BLOCK_SIZE; index-- > 0;) {
        if (heap.blocks[index].cell_size != 0) cost += sweep_block(&heap.blocks[index]);
    }
    size_t generous = 3 * cost < GENEROUS_ALLOWANCE ? 3 * cost : GENEROUS_ALLOWANCE;
    allowance = larger(larger(cost, generous), LEAST_ALLOWANCE);
    rewind_blocks(larger(2 * larger(allowance, allocated), LEAST_SPARE));
    allocated = 0;
    is_collection_due = is_stressed();
}
