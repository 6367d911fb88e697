// Allocating, joining, cutting and ordering strings.

#include "heap.h"
#include "text.h"

// The bytes of a cell that strings use. The others are free, so the string that ends at `back`, or starts
// at `front`, can grow in place, unseen by those that share its bytes. Both are offsets in the cell.
typedef struct {
    size_t front;
    size_t back;
} Buffer;

static char *allocate_buffer(size_t room_before, size_t length, size_t room_after) {
    size_t front = sizeof(Buffer) + room_before;
    char *cell = allocate_in(TEXT_SPACE, front + length + room_after);
    *(Buffer *)cell = (Buffer){front, front + length};
    return cell + front;
}

INLINE char *allocate_bare(size_t length) {
    size_t size_class = (length - (length > 0)) / GRANULE;
    Run *run = &text_runs[size_class];
    char *cell = run->next;
    if (unlikely(cell == run->end)) cell = refill_text(size_class);
    run->next = cell + (size_class + 1) * GRANULE;
    return cell;
}

char *allocate_text(int64_t length) {
    return length <= LONGEST_BARE ? allocate_bare(length) : allocate_buffer(0, length, 0);
}

// Copies a string, and gives the end of the copy. For a short one, two moves that may overlap beat a call.
INLINE char *put(char *to, String string) {
    const char *from = bytes_of(string);
    size_t length = length_of(string);
#define MOVE_ENDS(size) (memcpy(to, from, size), memcpy(to + length - size, from + length - size, size))
    if (length > 32) memcpy(to, from, length);
    else if (length >= 16) MOVE_ENDS(16);
    else if (length >= 8) MOVE_ENDS(8);
    else if (length >= 4) MOVE_ENDS(4);
    else if (length >= 2) MOVE_ENDS(2);
    else if (length == 1) *to = *from;
#undef MOVE_ENDS
    return to + length;
}

static char *put_all(char *to, const String *pieces, int64_t count) {
    for (int64_t index = 0; index < count; index++) to = put(to, pieces[index]);
    return to;
}

#define EIGHT(first) first, first + 1, first + 2, first + 3, first + 4, first + 5, first + 6, first + 7
#define THIRTY_TWO(first) EIGHT(first), EIGHT(first + 8), EIGHT(first + 16), EIGHT(first + 24)
const char ascii[128] = {THIRTY_TWO(0), THIRTY_TWO(32), THIRTY_TWO(64), THIRTY_TWO(96)};

String copy_text(const char *bytes, int64_t length) {
    if (length <= 1) return string_at(&ascii[length == 0 ? 0 : *bytes & 0x7F], length);
    char *copy = allocate_text(length);
    put(copy, string_at(bytes, length));
    return string_at(copy, length);
}

// A string that shrinks by steps is copied each time that it has shrunk by a factor, which is linear.
const char *detach(String piece) {
    int64_t length = length_of(piece);
    if (length > 1 && may_share(cell_at(piece.bits), length)) return bytes_of(piece);
    return bytes_of(copy_text(bytes_of(piece), length));
}

// Grows the longest piece in place if it can. If it cannot, and the others only add a little, the result
// gets room on the sides where it grew. So both `s = s + x` and `s = x + s` take amortised linear time.
static const char *join_long(const String *pieces, int64_t count, size_t total) {
    int64_t longest = 0;
    size_t before = 0, passed = 0;
    for (int64_t index = 0; index < count; passed += length_of(pieces[index++])) {
        if (length_of(pieces[index]) > length_of(pieces[longest])) longest = index, before = passed;
    }
    String middle = pieces[longest];
    size_t length = length_of(middle), after = total - before - length;
    if (length == total) return detach(middle);

    Cell cell = cell_at(middle.bits);
    size_t room = 0;
    if (cell.size > LONGEST_BARE && may_share(cell, total)) {
        char *start = heap.base + cell.offset;
        Buffer *buffer = (Buffer *)start;
        size_t front = bytes_of(middle) - start, back = front + length;
        bool is_at_edges = (before == 0 || front == buffer->front) && (after == 0 || back == buffer->back);
        if (is_at_edges && sizeof(Buffer) + before <= front && after <= cell.size - back) {
            buffer->front -= before;
            buffer->back += after;
            put_all(start + front - before, pieces, longest);
            put_all(start + back, pieces + longest + 1, count - longest - 1);
            return start + front - before;
        }
        if (is_at_edges && length > total / 2) room = total / 2;
        // A string that grows at its two ends by turns keeps the room that it had.
        before += front == buffer->front && front > sizeof(Buffer);
        after += before > 0;
    }
    char *bytes = allocate_buffer(before ? room : 0, total, after ? room : 0);
    put_all(bytes, pieces, count);
    return bytes;
}

const char *join_all(const String *pieces, int64_t count) {
    size_t total = 0;
    for (int64_t index = 0; index < count; index++) total += length_of(pieces[index]);
    if (total > LONGEST_BARE) return join_long(pieces, count, total);
    char *bytes = allocate_bare(total);
    put_all(bytes, pieces, count);
    return bytes;
}

const char *join_2(String a, String b) {
    size_t total = length_of(a) + length_of(b);
    if (total > LONGEST_BARE) return join_long((String[]){a, b}, 2, total);
    char *bytes = allocate_bare(total);
    put(put(bytes, a), b);
    return bytes;
}

const char *join_3(String a, String b, String c) {
    size_t total = length_of(a) + length_of(b) + length_of(c);
    if (total > LONGEST_BARE) return join_long((String[]){a, b, c}, 3, total);
    char *bytes = allocate_bare(total);
    put(put(put(bytes, a), b), c);
    return bytes;
}

String cut_clamped(String string, int64_t start, int64_t end) {
    start = clamp(start, length_of(string));
    end = clamp(end, length_of(string));
    bool is_whole = start < end && is_boundary(string, start) && is_boundary(string, end);
    return is_whole ? bytes_between(string, start, end) : LITERAL("");
}

int compare_strings(String a, String b) {
    int64_t shared = length_of(a) < length_of(b) ? length_of(a) : length_of(b);
    int order = shared == 0 ? 0 : (uint8_t)*bytes_of(a) - (uint8_t)*bytes_of(b);
    if (order == 0 && shared > 1) order = memcmp(bytes_of(a), bytes_of(b), shared);
    return order != 0 ? order : (length_of(a) > shared) - (length_of(b) > shared);
}
