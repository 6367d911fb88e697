// `PathBox`. Its methods work on text alone, by the rules of Rust's `Path`.

#include "files.h"

static String path_text(const Native *) { return LITERAL("PathBox"); }
static bool path_is_named(const Native *, const char *type) { return strcmp(type, "PathBox") == 0; }
static const NativeClass path_class = {"path box", path_text, path_is_named};
static const Native the_path_box = {&path_class};

HELPER Ref path_new(void) { return (Ref)&the_path_box; }
HELPER bool is_path_box(Value value) { return is_native(value, &path_class); }

static String path_for(Value receiver, Value path, const char *method, Place at) {
    if (!is_path_box(receiver)) stop_on_method(receiver, method, at);
    return text_of(path);
}

static bool has_root(String path) { return length_of(path) > 0 && *bytes_of(path) == '/'; }

// Where the path ends without its last slashes and `.`s. One that begins it stays.
static int64_t trimmed_end(String path, int64_t end) {
    const char *bytes = bytes_of(path);
    while (end > 1 && (bytes[end - 1] == '/' || (bytes[end - 1] == '.' && bytes[end - 2] == '/'))) end--;
    return end;
}

static int64_t start_of_part(String path, int64_t end) {
    while (end > 0 && bytes_of(path)[end - 1] != '/') end--;
    return end;
}

static bool is_dots(String part) { return is_same_string(part, LITERAL(".")) || is_same_string(part, LITERAL("..")); }

static String last_name(String path) {
    int64_t end = trimmed_end(path, length_of(path));
    String name = bytes_between(path, start_of_part(path, end), end);
    return is_dots(name) ? LITERAL("") : name;
}

HELPER String path_join(Value receiver, Value base, Value rest, Place at) {
    String left = path_for(receiver, base, "join", at), right = text_of(rest);
    char last = length_of(left) > 0 ? bytes_of(left)[length_of(left) - 1] : 0;
    String slash = last == '/' || last == '\\' ? LITERAL("") : LITERAL("/");
    return string_at(join_3(left, slash, right), length_of(left) + length_of(slash) + length_of(right));
}

HELPER String path_dirname(Value receiver, Value value, Place at) {
    String path = path_for(receiver, value, "dirname", at);
    int64_t end = trimmed_end(path, length_of(path)), start = start_of_part(path, end);
    return start == end ? LITERAL("") : copy_text(bytes_of(path), trimmed_end(path, start));
}

HELPER String path_basename(Value receiver, Value value, Place at) {
    String name = last_name(path_for(receiver, value, "basename", at));
    return copy_text(bytes_of(name), length_of(name));
}

HELPER String path_extname(Value receiver, Value value, Place at) {
    String name = last_name(path_for(receiver, value, "extname", at));
    int64_t dot = find_last(name, LITERAL("."), length_of(name));
    return dot > 0 ? copy_text(bytes_of(name) + dot, length_of(name) - dot) : LITERAL("");
}

HELPER int64_t path_is_absolute(Value receiver, Value value, Place at) {
    String path = path_for(receiver, value, "isAbs", at);
    return has_root(path) || find_first(path, LITERAL(":\\"), 0) >= 0;
}

HELPER String path_normalize(Value receiver, Value value, Place at) {
    String path = path_for(receiver, value, "normalize", at);
    Builder builder;
    begin_text(&builder);
    int64_t root = has_root(path);
    if (root) append_byte(&builder, '/');
    for (int64_t start = 0, end; start < length_of(path); start = end + 1) {
        for (end = start; end < length_of(path) && bytes_of(path)[end] != '/';) end++;
        String part = bytes_between(path, start, end);
        if (is_same_string(part, LITERAL(".."))) {
            while (builder.length > root && builder.bytes[--builder.length] != '/') {}
        } else if (start < end && !is_dots(part)) {
            if (builder.length > root) append_byte(&builder, '/');
            append_string(&builder, part);
        }
    }
    return finish_text(&builder);
}
