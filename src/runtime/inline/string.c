// Joining, cutting and searching strings. Lengths and indexes count bytes.
//
// A helper whose name ends in `_view` gives a piece that may share a string of any size. The lowering
// calls it where the piece is only compared, measured, searched or joined.

#include "heap.h"

HELPER String any_to_string(Value value) { return text_of(value); }

// ---- Joining ----

HELPER void require_addends(Value a, Value b, Place at) {
    if (unlikely(!are_addends(a, b))) stop_on_operands(a, b, "+", at);
}

HELPER String concat(String a, String b) { return string_at(join_2(a, b), length_of(a) + length_of(b)); }

HELPER String concat_3(String a, String b, String c) {
    return string_at(join_3(a, b, c), length_of(a) + length_of(b) + length_of(c));
}

// Sets one of the pieces for `concat_all`, and adds its length to those before it.
HELPER int64_t concat_piece(String *pieces, int64_t index, String piece, int64_t length) {
    store(&pieces[index], piece);
    return length + length_of(piece);
}

HELPER String concat_all(String *pieces, int64_t count, int64_t length) {
    return string_at(join_all(pieces, count), length);
}

HELPER String string_concat(Value receiver, Value suffix, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "concat", at);
    return concat(string, text_of(suffix));
}

// ---- Cutting ----

INLINE String cut(String string, int64_t start, int64_t end) {
    bool is_inside = (uint64_t)start <= (uint64_t)end && (uint64_t)end <= (uint64_t)length_of(string);
    if (likely(is_inside && is_boundary(string, start) && is_boundary(string, end))) {
        return bytes_between(string, start, end);
    }
    String piece = cut_clamped(string, start, end);
    return string_at(bytes_of(piece), length_of(piece));
}

INLINE String cut_at(String string, Value start, Value end, Place at) {
    int64_t first = index_of(start, "substring", at);
    return cut(string, first, index_of(end, "substring", at));
}

HELPER String string_substring_view(Value receiver, Value start, Value end, Place at) {
    return cut_at(receiver_of(receiver, KIND_STRING, "substring", at), start, end, at);
}

HELPER String string_substring(Value receiver, Value start, Value end, Place at) {
    return kept(string_substring_view(receiver, start, end, at));
}

HELPER String string_substring_from_view(Value receiver, Value start, Place at) {
    return string_substring_view(receiver, start, integer_value(length_of(receiver)), at);
}

HELPER String string_substring_from(Value receiver, Value start, Place at) {
    return kept(string_substring_from_view(receiver, start, at));
}

HELPER String string_trim_view(Value receiver, Place at) {
    String piece = cut_spaces(receiver_of(receiver, KIND_STRING, "trim", at));
    return string_at(bytes_of(piece), length_of(piece));
}

HELPER String string_trim(Value receiver, Place at) { return kept(string_trim_view(receiver, at)); }

// ---- Measuring and searching ----

HELPER int64_t string_length(Value receiver, Place at) {
    return length_of(receiver_of(receiver, KIND_STRING, "length", at));
}

HELPER int64_t string_is_empty(Value receiver, Place at) {
    return length_of(receiver_of(receiver, KIND_STRING, "isEmpty", at)) == 0;
}

HELPER int64_t string_char_code_at(Value receiver, Value position, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "charCodeAt", at);
    uint64_t index = index_of(position, "charCodeAt", at);
    return index < (uint64_t)length_of(string) ? (uint8_t)bytes_of(string)[index] : -1;
}

HELPER int64_t string_index_of_from(Value receiver, Value needle, Value from, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "indexOf", at), wanted = text_of(needle);
    return find_first(string, wanted, index_of(from, "indexOf", at));
}

HELPER int64_t string_index_of(Value receiver, Value needle, Place at) {
    return string_index_of_from(receiver, needle, integer_value(0), at);
}

// `s.indexOf(s, x)` is meant as written only if `x` is an integer. Otherwise the compiler repeated the receiver.
HELPER int64_t string_index_of_after_repeat(Value receiver, Value argument, Place at) {
    if (is(argument, KIND_INTEGER)) return string_index_of_from(receiver, receiver, argument, at);
    return string_index_of(receiver, argument, at);
}

HELPER int64_t string_last_index_of_from(Value receiver, Value needle, Value from, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "lastIndexOf", at), wanted = text_of(needle);
    return find_last(string, wanted, index_of(from, "lastIndexOf", at));
}

HELPER int64_t string_last_index_of(Value receiver, Value needle, Place at) {
    return string_last_index_of_from(receiver, needle, integer_value(INT64_MAX), at);
}

HELPER int64_t string_last_index_of_after_repeat(Value receiver, Value argument, Place at) {
    if (is(argument, KIND_INTEGER)) return string_last_index_of_from(receiver, receiver, argument, at);
    return string_last_index_of(receiver, argument, at);
}

HELPER int64_t string_contains(Value receiver, Value needle, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "contains", at);
    return find_first(string, text_of(needle), 0) >= 0;
}

HELPER int64_t string_starts_with(Value receiver, Value prefix, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "startsWith", at), wanted = text_of(prefix);
    return length_of(wanted) <= length_of(string) && is_same_string(bytes_between(string, 0, length_of(wanted)), wanted);
}

HELPER int64_t string_ends_with(Value receiver, Value suffix, Place at) {
    String string = receiver_of(receiver, KIND_STRING, "endsWith", at), wanted = text_of(suffix);
    int64_t start = length_of(string) - length_of(wanted);
    return start >= 0 && is_same_string(bytes_between(string, start, length_of(string)), wanted);
}

// ---- The operations that Hakorune's compiler fuses. Each means the `+` and `substring` that it replaced. ----

HELPER String fused_concat(Value a, Value b) {
    String first = text_of(a);
    return concat(first, text_of(b));
}

HELPER String fused_concat_3(Value a, Value b, Value c) {
    String first = text_of(a), second = text_of(b);
    return concat_3(first, second, text_of(c));
}

HELPER String fused_insert(Value source, Value middle, Value split, Place at) {
    String string = text_of(source);
    int64_t index = index_of(split, "substring", at);
    return concat_3(cut(string, 0, index), text_of(middle), cut(string, index, length_of(string)));
}

HELPER String fused_substring_view(Value source, Value start, Value end, Place at) {
    return cut_at(text_of(source), start, end, at);
}

HELPER String fused_substring(Value source, Value start, Value end, Place at) {
    return kept(fused_substring_view(source, start, end, at));
}

HELPER int64_t fused_substring_length(Value source, Value start, Value end, Place at) {
    return length_of(fused_substring_view(source, start, end, at));
}

HELPER String fused_substring_concat(Value a, Value b, Value start, Value end, Place at) {
    return kept(cut_at(fused_concat(a, b), start, end, at));
}

HELPER String fused_substring_concat_3(Value a, Value b, Value c, Value start, Value end, Place at) {
    return kept(cut_at(fused_concat_3(a, b, c), start, end, at));
}
