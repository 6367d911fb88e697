// Finding a plugin's classes, and the ids by which it knows them and their methods.

#include "heap.h"
#include "plugin.h"

enum { TYPE_BOX_TAG = 0x54594258, LONGEST_NAME = 512 };

static int find_type_box(LoadedObject *object, size_t, void *found) {
    PluginClass *class = found;
    char symbol[LONGEST_NAME];
    snprintf(symbol, sizeof symbol, "nyash_typebox_%s", class->name);
    void *library = dlopen(object->name, RTLD_LAZY | RTLD_NOLOAD);
    const TypeBox *type = library ? dlsym(library, symbol) : NULL;
    if (type && type->tag == TYPE_BOX_TAG && type->invoke) class->type = type;
    return class->type != NULL;
}

const PluginClass *find_plugin_class(String name) {
    static PluginClass *known;
    PluginClass *class = known;
    while (class && !is_same_string(string_at(class->name, strlen(class->name)), name)) class = class->next;
    if (class) return class;
    class = resize(NULL, sizeof(PluginClass) + length_of(name) + 1);
    *class = (PluginClass){known, NULL};
    memcpy(class->name, bytes_of(name), length_of(name));
    class->name[length_of(name)] = 0;
    if (dl_iterate_phdr(find_type_box, class)) return known = class;
    free(class);
    return NULL;
}

// The kernel's choice: the one beside the executable, or else the one in the current folder.
static void append_configuration(Builder *text) {
    static const char NAME[] = "nyash.toml";
    char path[4096 + sizeof NAME];
    long end = readlink("/proc/self/exe", path, sizeof path - sizeof NAME);
    while (end > 0 && path[end - 1] != '/') end--;
    memcpy(path + (end > 0 ? end : 0), NAME, sizeof NAME);
    if (!append_file(text, path)) append_file(text, NAME);
}

// Leaves out spaces, quotes, brackets and a comment.
static void append_bare(Builder *builder, String line) {
    for (int64_t index = 0; index < length_of(line) && bytes_of(line)[index] != '#'; index++) {
        if (!strchr(" \t\r\"'[]", bytes_of(line)[index])) append_byte(builder, bytes_of(line)[index]);
    }
}

// `nyash.toml`, with each line after the name of its table: `libraries.lib.so.MathBox.type_id=50`.
// The kernel has found it to be valid, and only numbers are wanted of it.
static const char *configuration(void) {
    static Builder flat;
    if (flat.bytes) return flat.bytes;
    Builder text;
    begin_text(&text);
    begin_text(&flat);
    append_configuration(&text);
    String table = LITERAL("");
    for (int64_t start = 0, end; start < text.length; start = end + 1) {
        while (start < text.length && strchr(" \t", text.bytes[start])) start++;
        for (end = start; end < text.length && text.bytes[end] != '\n';) end++;
        String line = string_at(text.bytes + start, end - start);
        if (start < end && text.bytes[start] == '[') {
            table = line;
            continue;
        }
        append_bare(&flat, table);
        append_byte(&flat, '.');
        append_bare(&flat, line);
        append_byte(&flat, '\n');
    }
    append_byte(&flat, 0);
    discard_text(&text);
    return flat.bytes;
}

int64_t plugin_method_id(const PluginClass *class, const char *method) {
    // The plugin is asked first, because the ids in Hakorune's own `nyash.toml` are out of date.
    uint32_t id = class->type->resolve ? class->type->resolve(method) : 0;
    if (id != 0) return id;
    char key[LONGEST_NAME];
    snprintf(key, sizeof key, ".%s.methods.%s", class->name, method);
    for (const char *rest = configuration(); (rest = strstr(rest, key));) {
        rest += strlen(key);
        const char *number = strstr(rest, "method_id=");
        if ((*rest == '=' || *rest == '.') && number && number < strchr(rest, '\n')) {
            return strtol(strchr(number, '=') + 1, NULL, 0);
        }
    }
    return -1;
}

int64_t plugin_type_id(const char *class) {
    char key[LONGEST_NAME];
    snprintf(key, sizeof key, ".%s.type_id=", class);
    const char *found = strstr(configuration(), key);
    return found ? strtol(found + strlen(key), NULL, 0) : -1;
}

const PluginClass *plugin_class_of_type(uint32_t type_id) {
    char key[32];
    snprintf(key, sizeof key, ".type_id=%u\n", type_id);
    const char *end = strstr(configuration(), key), *start = end;
    while (start && start > configuration() && start[-1] != '.') start--;
    return end ? find_plugin_class(string_at(start, end - start)) : NULL;
}
