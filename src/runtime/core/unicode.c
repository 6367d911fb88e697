// Case and white space. The tables are taken from Rust's at build time, so the results are the VM's.

#include "text.h"

// One character becomes up to three. The rest are 0.
typedef struct {
    uint32_t from;
    uint32_t to[3];
} Mapping;

// `TO_UPPER` and `TO_LOWER` are `Mapping`s. `WHITE_SPACE`, `CASED` and `CASE_IGNORABLE` are sets: the
// characters at which membership changes. All are sorted.
#include "unicode_tables.h"

#define COUNT(table) (sizeof table / sizeof *table)

// How many rows begin with a character up to `code`.
static size_t rank_of(uint32_t code, const void *rows, size_t count, size_t row_size) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (*(const uint32_t *)((const char *)rows + middle * row_size) <= code) low = middle + 1;
        else high = middle;
    }
    return low;
}

#define IS_IN(set, code) (rank_of(code, set, COUNT(set), sizeof *set) % 2 == 1)

INLINE bool is_space(uint32_t code) {
    return code < 0x80 ? code == ' ' || code - '\t' <= '\r' - '\t' : IS_IN(WHITE_SPACE, code);
}

String cut_spaces(String string) {
    int64_t start = 0, end = length_of(string);
    for (int64_t next = start; start < end && is_space(next_character(string, &next));) start = next;
    for (int64_t next = end; start < end && is_space(previous_character(string, &next));) end = next;
    return bytes_between(string, start, end);
}

static void append_character(Builder *builder, uint32_t code) {
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    append_byte(builder, (char)(more == 0 ? code : 0xFF80 >> more | code >> 6 * more));
    while (more--) append_byte(builder, (char)(0x80 | (code >> 6 * more & 0x3F)));
}

static void append_mapped(Builder *builder, uint32_t code, const Mapping *table, size_t count) {
    size_t rank = rank_of(code, table, count, sizeof *table);
    if (rank == 0 || table[rank - 1].from != code) {
        append_character(builder, code);
        return;
    }
    const uint32_t *to = table[rank - 1].to;
    for (int index = 0; index < 3 && to[index] != 0; index++) append_character(builder, to[index]);
}

// Whether the nearest letter in one direction has case.
static bool meets_cased(String string, int64_t index, bool is_forward) {
    while (index != (is_forward ? length_of(string) : 0)) {
        uint32_t code = is_forward ? next_character(string, &index) : previous_character(string, &index);
        if (!IS_IN(CASE_IGNORABLE, code)) return IS_IN(CASED, code);
    }
    return false;
}

HELPER String string_to_upper(Value receiver, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "toUpper", at);
    Builder builder;
    begin_text(&builder);
    for (int64_t index = 0; index < length_of(string);) {
        uint32_t code = next_character(string, &index);
        if (code < 0x80) append_byte(&builder, (char)(code - 'a' < 26 ? code - 'a' + 'A' : code));
        else append_mapped(&builder, code, TO_UPPER, COUNT(TO_UPPER));
    }
    return finish_text(&builder);
}

HELPER String string_to_lower(Value receiver, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "toLower", at);
    Builder builder;
    begin_text(&builder);
    for (int64_t index = 0; index < length_of(string);) {
        int64_t start = index;
        uint32_t code = next_character(string, &index);
        bool ends_word = code == U'Σ' && meets_cased(string, start, false) && !meets_cased(string, index, true);
        if (ends_word) append_character(&builder, U'ς');
        else if (code < 0x80) append_byte(&builder, (char)(code - 'A' < 26 ? code - 'A' + 'a' : code));
        else append_mapped(&builder, code, TO_LOWER, COUNT(TO_LOWER));
    }
    return finish_text(&builder);
}

HELPER String any_stringify(Value value) {
    if (is(value, KIND_NULL)) return LITERAL("null");
    if (!is(value, KIND_STRING)) return write_value(value);
    Builder builder;
    begin_text(&builder);
    append_byte(&builder, '"');
    for (int64_t index = 0; index < length_of(value);) {
        uint32_t code = next_character(value, &index);
        bool is_control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
        switch (code) {
        case '"': append_string(&builder, LITERAL("\\\"")); break;
        case '\\': append_string(&builder, LITERAL("\\\\")); break;
        case '\n': append_string(&builder, LITERAL("\\n")); break;
        case '\r': append_string(&builder, LITERAL("\\r")); break;
        case '\t': append_string(&builder, LITERAL("\\t")); break;
        default: append_character(&builder, is_control ? ' ' : code);
        }
    }
    append_byte(&builder, '"');
    return finish_text(&builder);
}
