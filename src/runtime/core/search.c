// Searching in strings, and the methods that are made of searches.

#include "heap.h"
#include "text.h"

// Nearer than this, looking at each byte is quicker than calling the C library.
enum { NEAR = 16 };

INLINE bool matches_at(const char *bytes, String needle) {
    const char *wanted = bytes_of(needle);
    int64_t length = length_of(needle);
    if (bytes[0] != wanted[0] || bytes[length - 1] != wanted[length - 1]) return false;
    if (length <= 3) return bytes[length / 2] == wanted[length / 2];
    if (length <= 8) return memcmp(bytes, wanted, 4) == 0 && memcmp(bytes + length - 4, wanted + length - 4, 4) == 0;
    return memcmp(bytes, wanted, length) == 0;
}

static __attribute__((noinline)) int64_t find_far(String string, String needle, int64_t from) {
    const char *bytes = bytes_of(string);
    int64_t last = length_of(string) - length_of(needle);
    // `memchr` is fastest while the first byte is rare. `memmem` is slow to start, and linear at worst.
    for (int64_t start = from, misses = 0; from <= last; from++, misses++) {
        if (misses > NEAR + (from - start) / (NEAR + length_of(needle))) {
            const char *match = memmem(bytes + from, length_of(string) - from, bytes_of(needle), length_of(needle));
            return match ? match - bytes : -1;
        }
        const char *candidate = memchr(bytes + from, *bytes_of(needle), last + 1 - from);
        if (!candidate) break;
        from = candidate - bytes;
        if (matches_at(candidate, needle)) return from;
    }
    return -1;
}

// An empty needle matches between characters and at both ends.
int64_t find_first(String string, String needle, int64_t from) {
    int64_t last = length_of(string) - length_of(needle);
    if (from < 0) from = 0;
    if (from > last) return -1;
    if (length_of(needle) == 0) {
        while (!is_boundary(string, from)) from++;
        return from;
    }
    if (last - from >= NEAR || length_of(needle) > 8) {
        return length_of(needle) <= 8 && matches_at(bytes_of(string) + from, needle) ? from : find_far(string, needle, from);
    }
    for (; from <= last; from++) {
        if (matches_at(bytes_of(string) + from, needle)) return from;
    }
    return -1;
}

int64_t find_last(String string, String needle, int64_t from) {
    int64_t last = length_of(string) - length_of(needle);
    from = clamp(from, length_of(string));
    if (length_of(needle) == 0) return from;
    for (from = from < last ? from : last; from >= 0; from--) {
        if (matches_at(bytes_of(string) + from, needle)) return from;
    }
    return -1;
}

// The match after the one at `match`, without overlap.
static int64_t find_next(String string, String needle, int64_t match) {
    return find_first(string, needle, match + (length_of(needle) > 0 ? length_of(needle) : 1));
}

HELPER String string_replace(Value receiver, Value old, Value new, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "replace", at);
    String needle = text_of(old), replacement = text_of(new);
    int64_t match = find_first(string, needle, 0), copied = 0;
    if (match < 0) return kept(string);
    Builder builder;
    begin_text(&builder);
    for (; match >= 0; match = find_next(string, needle, match)) {
        append_string(&builder, bytes_between(string, copied, match));
        append_string(&builder, replacement);
        copied = match + length_of(needle);
    }
    append_string(&builder, bytes_between(string, copied, length_of(string)));
    return finish_text(&builder);
}

HELPER Ref string_split(Value receiver, Value separator, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "split", at), needle = text_of(separator);
    Array *pieces = new_array();
    int64_t start = 0;
    for (int64_t match = find_first(string, needle, 0); match >= 0; match = find_next(string, needle, match)) {
        append_item(pieces, kept(bytes_between(string, start, match)));
        start = match + length_of(needle);
    }
    append_item(pieces, kept(bytes_between(string, start, length_of(string))));
    return (Ref)pieces;
}
