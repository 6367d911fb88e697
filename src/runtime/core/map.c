// Maps: open addressing with linear probing, at most three quarters full, with no tombstones.
//
// A key stands for its text, and is packed so that most are compared as two words:
// - an integer, or the text of one, is that integer;
// - any other text of up to `LONGEST_PACKED` bytes has those bytes in the key itself;
// - a longer one is a string.

#include "heap.h"
#include "text.h"

// A packed key's head is `PACKED` plus its length, and then the bytes that `bits` has no room for.
enum { PACKED = 0x80, LONGEST_PACKED = 15 };
enum { FIRST_CAPACITY = 4, LARGEST_UNSHRUNK = 64 };
// 2^64 over the golden ratio, which spreads consecutive integers evenly (Knuth, 6.4).
static const uint64_t GOLDEN = 0x9E3779B97F4A7C15;

INLINE uint64_t word_at(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

// Up to eight bytes as a little-endian word, without reading past them.
INLINE uint64_t short_word(const char *bytes, int64_t length) {
    if (length >= 4) return word_at(bytes, 4) | word_at(bytes + length - 4, 4) << 8 * (length - 4);
    if (length >= 2) return word_at(bytes, 2) | word_at(bytes + length - 2, 2) << 8 * (length - 2);
    return length == 1 ? word_at(bytes, 1) : 0;
}

// Whether the text is just what `write_integer` gives for some number.
static bool read_integer(String text, int64_t *number) {
    const char *next = bytes_of(text), *end = next + length_of(text);
    bool is_negative = *next == '-';
    next += is_negative;
    if (next == end || (*next == '0' && length_of(text) > 1)) return false;
    for (*number = 0; next < end; next++) {
        int64_t digit = *next - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(*number, 10, number)) return false;
        if (__builtin_add_overflow(*number, is_negative ? -digit : digit, number)) return false;
    }
    return true;
}

INLINE Value pack(Value key) {
    if (is(key, KIND_INTEGER)) return key;
    const char *bytes = bytes_of(key);
    int64_t length = length_of(key), number;
    if (length > 0 && *bytes >= '-' && *bytes <= '9' && read_integer(key, &number)) return integer_value(number);
    if (length > LONGEST_PACKED) return key;
    if (length <= 8) return (Value){PACKED + length, short_word(bytes, length)};
    uint64_t rest = word_at(bytes + length - 8, 8) >> 8 * (16 - length);
    return (Value){(PACKED + length) | rest << 8, word_at(bytes, 8)};
}

static String unpack(Value key) {
    if (!(key.head & PACKED)) return text_of(key);
    uint64_t words[] = {key.bits, key.head >> 8};
    return copy_text((const char *)words, key.head & LONGEST_PACKED);
}

INLINE uint64_t mix(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128)(a ^ 0xA0761D6478BD642F) * (b ^ 0xE7037ED1A0B428DB);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t hash_long(String key) {
    const char *next = bytes_of(key), *last = next + length_of(key) - 16;
    uint64_t hash = key.head;
    for (; next < last; next += 16) hash = mix(word_at(next, 8), word_at(next + 8, 8) ^ hash);
    return mix(word_at(last, 8), word_at(last + 8, 8) ^ hash);
}

// Where the search for a packed key starts.
INLINE uint64_t home_of(const Map *map, Value key) {
    uint64_t hash = is(key, KIND_INTEGER)  ? key.bits ^ (uint64_t)key.bits >> 32
                    : is(key, KIND_STRING) ? hash_long(key)
                                           : mix(key.head, key.bits);
    return hash * GOLDEN >> map->shift;
}

INLINE bool is_free(const Entry *entry) { return entry->key.head == 0; }

// The entry of a packed key, or else the free one where it would go. The map must have entries.
INLINE Entry *probe(const Map *map, Value key) {
    for (uint64_t index = home_of(map, key);; index = (index + 1) & (map->capacity - 1)) {
        Entry *entry = &map->entries[index];
        if (entry->key.head != key.head) {
            if (is_free(entry)) return entry;
        } else if (entry->key.bits == key.bits || (is(key, KIND_STRING) && is_same_string(entry->key, key))) {
            return entry;
        }
    }
}

Value *find_key(const Map *map, Value key) {
    if (map->length == 0) return NULL;
    Entry *entry = probe(map, pack(key));
    return is_free(entry) ? NULL : &entry->value;
}

static __attribute__((noinline)) void rehash(Map *map, uint64_t capacity) {
    Map old = *map;
    map->capacity = capacity;
    map->shift = 64 - __builtin_ctzll(map->capacity);
    map->entries = allocate_any(map->capacity * sizeof(Entry));
    for (uint64_t index = 0; index < old.capacity; index++) {
        if (!is_free(&old.entries[index])) *probe(map, old.entries[index].key) = old.entries[index];
    }
    abandon(old.entries);
}

void set_key(Map *map, Value key, Value value) {
    if (unlikely(4 * (uint64_t)map->length >= 3 * map->capacity)) {
        rehash(map, map->capacity == 0 ? FIRST_CAPACITY : 2 * map->capacity);
    }
    key = pack(key);
    Entry *entry = probe(map, key);
    if (is_free(entry)) {
        entry->key = is(key, KIND_STRING) ? kept(key) : key;
        map->length++;
    }
    entry->value = value;
}

static Map *map_for(Value receiver, const char *method, Place at) {
    return object_of(receiver_of(receiver, KIND_MAP, method, at));
}

// The entries that follow move back into the gap, unless that would put one before its home.
HELPER Value map_remove(Value receiver, Value key, Place at) {
    Map *map = map_for(receiver, "remove", at);
    Value *found = find_key(map, key_of(key));
    if (!found) return NULL_VALUE;
    Value removed = *found;
    Entry *entries = map->entries;
    uint64_t mask = map->capacity - 1, gap = ((char *)found - (char *)entries) / sizeof(Entry);
    for (uint64_t index = (gap + 1) & mask; !is_free(&entries[index]); index = (index + 1) & mask) {
        if (((index - home_of(map, entries[index].key)) & mask) >= ((index - gap) & mask)) {
            entries[gap] = entries[index];
            gap = index;
        }
    }
    entries[gap] = (Entry){0};
    map->length--;
    // Listing a map, and marking it, take time in proportion to its capacity.
    if (map->capacity > LARGEST_UNSHRUNK && 16 * (uint64_t)map->length < map->capacity) rehash(map, map->capacity / 4);
    return removed;
}

HELPER void map_clear(Value receiver, Place at) { *map_for(receiver, "clear", at) = (Map){0}; }

static int compare_entries(const void *a, const void *b) {
    return compare_strings(((const Entry *)a)->key, ((const Entry *)b)->key);
}

Entry *list_entries(const Map *map) {
    Entry *list = resize(NULL, (map->length + 1) * sizeof(Entry)), *next = list;
    for (const Entry *entry = map->entries; next < list + map->length; entry++) {
        if (!is_free(entry)) *next++ = (Entry){unpack(entry->key), entry->value};
    }
    qsort(list, map->length, sizeof(Entry), compare_entries);
    return list;
}

static Array *list_column(const Map *map, bool wants_keys) {
    Array *column = new_array();
    Entry *list = list_entries(map);
    for (int64_t index = 0; index < map->length; index++) {
        append_item(column, wants_keys ? list[index].key : list[index].value);
    }
    free(list);
    return column;
}

HELPER Ref map_keys(Value receiver, Place at) { return (Ref)list_column(map_for(receiver, "keys", at), true); }
HELPER Ref map_values(Value receiver, Place at) { return (Ref)list_column(map_for(receiver, "values", at), false); }
