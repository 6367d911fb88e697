// `FileBox`. It holds a path and no descriptor, so there is nothing to close when it is collected.

#include "kernel.h"

typedef enum { FILE_CLOSED, FILE_UNREAD, FILE_READ_TO_END, FILE_WRITING } FileState;

typedef struct {
    Native native;
    const char *path;
    FileState state;
} File;

static String file_text(const Native *) { return LITERAL("FileBox()"); }
static bool file_is_named(const Native *, const char *type) { return strcmp(type, "FileBox") == 0; }
static const NativeClass file_class = {"file", file_text, file_is_named};

HELPER Ref file_new(void) {
    File *file = allocate(sizeof(File));
    file->native.class = &file_class;
    return (Ref)file;
}

HELPER bool is_file(Value value) { return is_native(value, &file_class); }

static File *file_for(Value receiver, const char *method, Place at) {
    if (!is_file(receiver)) stop_on_method(receiver, method, at);
    return object_of(receiver);
}

static const char *located(const char *path) { return stand_in_locate ? stand_in_locate(path) : path; }

bool append_file(Builder *builder, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    char chunk[8 << 10];
    long count;
    while ((count = read(descriptor, chunk, sizeof chunk)) > 0) append_string(builder, string_at(chunk, count));
    close(descriptor);
    return count == 0;
}

static int open_to_write(const char *path, int flags) {
    return open(located(path), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
}

// The compiler sometimes repeats the receiver as the first argument.
static bool is_repeat(const File *file, Value argument) { return is_file(argument) && object_of(argument) == file; }

HELPER int64_t file_open_as(Value receiver, Value name, Value mode, Place at) {
    File *file = file_for(receiver, "open", at);
    if (is_repeat(file, name)) {
        name = mode;
        mode = LITERAL("r");
    }
    const char *path = to_c_string(name, at);
    bool reads = is_same_string(mode, LITERAL("r")), replaces = is_same_string(mode, LITERAL("w"));
    if (reads) {
        if (access(located(path), R_OK) != 0) return 0;
    } else if (replaces || is_same_string(mode, LITERAL("a"))) {
        int descriptor = open_to_write(path, replaces ? O_TRUNC : 0);
        if (descriptor < 0) return 0;
        close(descriptor);
    } else {
        return 0;
    }
    file->path = path;
    file->state = reads ? FILE_UNREAD : FILE_WRITING;
    return 1;
}

HELPER int64_t file_open(Value receiver, Value name, Place at) { return file_open_as(receiver, name, LITERAL("r"), at); }
HELPER void file_close(Value receiver, Place at) { file_for(receiver, "close", at)->state = FILE_CLOSED; }

HELPER int64_t file_exists(Value receiver, Place at) {
    File *file = file_for(receiver, "exists", at);
    return file->state != FILE_CLOSED && access(located(file->path), F_OK) == 0;
}

HELPER int64_t file_exists_at(Value receiver, Value name, Place at) {
    if (is_repeat(file_for(receiver, "exists", at), name)) return file_exists(receiver, at);
    return access(located(to_c_string(name, at)), F_OK) == 0;
}

// Begins a builder with all that has not been read yet.
static bool take_rest(Builder *builder, File *file) {
    begin_text(builder);
    if (file->state != FILE_UNREAD) return file->state == FILE_READ_TO_END;
    if (!append_file(builder, located(file->path))) return false;
    file->state = FILE_READ_TO_END;
    return true;
}

HELPER Value file_read(Value receiver, Place at) {
    Builder builder;
    if (!take_rest(&builder, file_for(receiver, "read", at)) || !is_utf8(builder.bytes, builder.length)) {
        discard_text(&builder);
        return NULL_VALUE;
    }
    // As in the VM, carriage returns are left out.
    int64_t length = 0;
    for (int64_t index = 0; index < builder.length; index++) {
        if (builder.bytes[index] != '\r') builder.bytes[length++] = builder.bytes[index];
    }
    builder.length = length;
    return finish_text(&builder);
}

HELPER Value file_read_bytes(Value receiver, Place at) {
    Builder builder;
    Array *bytes = take_rest(&builder, file_for(receiver, "readBytes", at)) ? new_array() : NULL;
    for (int64_t index = 0; bytes && index < builder.length; index++) {
        append_item(bytes, integer_value((uint8_t)builder.bytes[index]));
    }
    discard_text(&builder);
    return bytes ? object_value(KIND_ARRAY, bytes) : NULL_VALUE;
}

// Few programs look at the result of a write, so one that fails stops.
static void write_all(const File *file, const char *bytes, int64_t length, Place at) {
    if (file->state != FILE_WRITING) stop(at, "the file is not open for writing");
    int descriptor = open_to_write(file->path, O_APPEND);
    if (descriptor < 0 || !write_fully(descriptor, bytes, length) || close(descriptor) != 0) {
        stop(at, "cannot write %s: %s", file->path, strerror(*__errno_location()));
    }
}

HELPER int64_t file_write(Value receiver, Value content, Place at) {
    File *file = file_for(receiver, "write", at);
    String text = text_of(content);
    write_all(file, bytes_of(text), length_of(text), at);
    return length_of(text);
}

HELPER String file_write_bytes(Value receiver, Value content, Place at) {
    File *file = file_for(receiver, "writeBytes", at);
    const Array *bytes = object_of(argument_of(content, KIND_ARRAY, "writeBytes", at));
    Builder builder;
    begin_text(&builder);
    for (int64_t index = 0; index < bytes->length; index++) {
        Value byte = bytes->items[index];
        if (!is(byte, KIND_INTEGER) || (uint64_t)byte.bits > 255) stop(at, "`writeBytes` expects integers in 0..=255");
        append_byte(&builder, (char)byte.bits);
    }
    write_all(file, builder.bytes, builder.length, at);
    discard_text(&builder);
    return LITERAL("OK");
}
