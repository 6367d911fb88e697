// The text of a value, as `+` and `toString` give it.

#include "heap.h"
#include "text.h"

// The limit protects the stack.
enum { DEEPEST_ARRAY = 1000 };

void append_string(Builder *builder, String string) {
    int64_t length = builder->length + length_of(string);
    if (length > builder->capacity) {
        bool is_first = builder->bytes == builder->first;
        builder->capacity = length + length / 2;
        builder->bytes = resize(is_first ? NULL : builder->bytes, builder->capacity);
        if (is_first) memcpy(builder->bytes, builder->first, builder->length);
    }
    memcpy(builder->bytes + builder->length, bytes_of(string), length_of(string));
    builder->length = length;
}

String finish_text(Builder *builder) {
    String text = copy_text(builder->bytes, builder->length);
    discard_text(builder);
    return text;
}

const char *begin_c_string(Builder *builder, Value value, Place at) {
    begin_text(builder);
    append_value(builder, value);
    if (memchr(builder->bytes, 0, builder->length)) stop(at, "cannot pass a string that contains NUL to the runtime");
    append_byte(builder, 0);
    return builder->bytes;
}

enum { LONGEST_INTEGER = 20 };

static uint64_t magnitude_of(int64_t number) { return number < 0 ? -(uint64_t)number : (uint64_t)number; }

INLINE int64_t decimal_length(int64_t number) {
    int64_t digits = 1;
    for (uint64_t bound = 10; digits < LONGEST_INTEGER - 1 && magnitude_of(number) >= bound; bound *= 10) digits++;
    return digits + (number < 0);
}

INLINE String put_decimal(char *bytes, int64_t length, int64_t number) {
    char *next = bytes + length;
    uint64_t rest = magnitude_of(number);
    do *--next = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *bytes = '-';
    return string_at(bytes, length);
}

String write_integer(int64_t number) {
    if ((uint64_t)number < 10) return string_at(&"0123456789"[number], 1);
    int64_t length = decimal_length(number);
    return put_decimal(allocate_text(length), length, number);
}

static void append_integer(Builder *builder, int64_t number) {
    char digits[LONGEST_INTEGER];
    append_string(builder, put_decimal(digits, decimal_length(number), number));
}

static void append_nested(Builder *builder, Value value, int depth);

static void append_items(Builder *builder, const Array *array, String separator, int depth) {
    for (int64_t index = 0; index < array->length; index++) {
        if (index > 0) append_string(builder, separator);
        append_nested(builder, array->items[index], depth);
    }
}

static void append_array(Builder *builder, Array *array, int depth) {
    if (array->is_open) {
        append_string(builder, LITERAL("[...]"));
        return;
    }
    if (depth == DEEPEST_ARRAY) stop(NULL, "arrays are nested more than %d deep", DEEPEST_ARRAY);
    append_byte(builder, '[');
    array->is_open = true;
    append_items(builder, array, LITERAL(", "), depth + 1);
    array->is_open = false;
    append_byte(builder, ']');
}

// `depth` counts the arrays around the value.
static void append_nested(Builder *builder, Value value, int depth) {
    void *object = object_of(value);
    switch (kind_of(value)) {
    case KIND_NULL: append_string(builder, LITERAL("void")); break;
    case KIND_INTEGER: append_integer(builder, value.bits); break;
    case KIND_BOOL: append_string(builder, value.bits ? LITERAL("true") : LITERAL("false")); break;
    case KIND_FLOAT: append_float(builder, float_of(value)); break;
    case KIND_STRING: append_string(builder, value); break;
    case KIND_ARRAY: append_array(builder, object, depth); break;
    case KIND_MAP:
        append_string(builder, LITERAL("MapBox(size="));
        append_integer(builder, ((Map *)object)->length);
        append_byte(builder, ')');
        break;
    case KIND_BOX:
        append_byte(builder, '<');
        append_string(builder, ((Box *)object)->class->name);
        append_string(builder, LITERAL(" instance>"));
        break;
    case KIND_ENUM:
        append_string(builder, ((Enum *)object)->variant->enum_name);
        append_string(builder, LITERAL("::"));
        append_string(builder, ((Enum *)object)->variant->name);
        break;
    case KIND_WEAK_REFERENCE:
        append_string(builder, is(observe(object), KIND_NULL) ? LITERAL("WeakRef(dropped)") : LITERAL("WeakRef(alive)"));
        break;
    case KIND_FUTURE: append_string(builder, LITERAL("<future>")); break;
    case KIND_NATIVE_BOX:
    case KIND_RUNTIME_OBJECT: append_string(builder, ((Native *)object)->class->text(object)); break;
    }
}

void append_value(Builder *builder, Value value) { append_nested(builder, value, 0); }

String write_value(Value value) {
    Builder builder;
    begin_text(&builder);
    append_value(&builder, value);
    return finish_text(&builder);
}

HELPER String array_join(Value receiver, Value separator, Place at) {
    Array *array = object_of(receiver_of(receiver, KIND_ARRAY, "join", at));
    Builder builder;
    begin_text(&builder);
    append_items(&builder, array, argument_of(separator, KIND_STRING, "join", at), 0);
    return finish_text(&builder);
}
