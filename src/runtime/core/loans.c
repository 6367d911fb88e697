// The copies of containers that an extern has been given, and may change.
//
// A change cannot be brought back, since the kernel does not tell an integer in an array from a handle.
// So it stops the program: after the call, or at the program's end if the extern has kept the copy.

#include "heap.h"
#include "kernel.h"

// The text of an array, a map, or one value in a map, when it was lent. Its handles are pinned.
typedef struct {
    Handle container;
    // 0 for the container itself.
    Handle key;
    uint64_t hash;
    // NULL until the call has returned.
    const char *borrower;
    Place at;
} Loan;

static Loan *loans;
static int64_t loan_count, loan_room;

// FNV-1a.
static uint64_t hash_of_loan(Handle container, Handle key) {
    String text = text_from_handle(key ? kernel_map_get(container, key) : container);
    uint64_t hash = 0xCBF29CE484222325;
    for (int64_t index = 0; index < length_of(text); index++) hash = (hash ^ (uint8_t)bytes_of(text)[index]) * 0x100000001B3;
    return hash;
}

static void require_unchanged(const Loan *loan) {
    if (hash_of_loan(loan->container, loan->key) != loan->hash) {
        stop(loan->at, "`%s` was given a copy of an array or map, and changes to that copy would be lost", loan->borrower);
    }
}

static void check_every_loan(void) {
    for (int64_t index = 0; index < loan_count; index++) require_unchanged(&loans[index]);
}

void lend(Handle container, Handle key) {
    pin(container);
    pin(key);
    if (loan_count == loan_room) loans = resize(loans, (loan_room = 2 * loan_room + 8) * sizeof(Loan));
    loans[loan_count++] = (Loan){container, key, hash_of_loan(container, key), NULL, NULL};
    check_loans_at_end = check_every_loan;
}

// Follows the call.
HELPER void check_new_loans(const char *borrower, Place at) {
    for (int64_t index = loan_count - 1; index >= 0 && !loans[index].borrower; index--) {
        loans[index].borrower = borrower;
        loans[index].at = at;
        require_unchanged(&loans[index]);
    }
}
