// Text that goes to the system, or comes from it.

#include "files.h"

const char *to_c_string(Value value, Place at) {
    Builder builder;
    begin_c_string(&builder, value, at);
    return bytes_of(finish_text(&builder));
}

bool write_fully(int descriptor, const char *bytes, int64_t length) {
    for (long count; length > 0 && (count = write(descriptor, bytes, length)) > 0; length -= count) bytes += count;
    return length == 0;
}

bool is_utf8(const char *bytes, int64_t length) {
    static const uint32_t LEAST_OF_LENGTH[] = {0, 0x80, 0x800, 0x10000};
    for (int64_t index = 0; index < length;) {
        uint8_t first = bytes[index];
        int more = first >= 0xF0 ? 3 : first >= 0xE0 ? 2 : first >= 0xC0;
        if (is_continuation(first) || first > 0xF4 || index + more >= length) return false;
        for (int next = 1; next <= more; next++) {
            if (!is_continuation(bytes[index + next])) return false;
        }
        uint32_t code = next_character(string_at(bytes, length), &index);
        if (code < LEAST_OF_LENGTH[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return false;
    }
    return true;
}
