// The runtime objects that stand for a plugin's instances.

#include "heap.h"
#include "plugin.h"

// What an instance is taken to cost, in deciding when to collect.
enum { INSTANCE_SIZE = 512, INSTANCE_LISTS = 4096 };

// The kernel does not know it. Its `handle` is its own address, since that is what `==` compares.
typedef struct {
    Foreign foreign;
    Instance instance;
} PluginBox;

// The collector does not look at these, so they keep nothing alive.
typedef struct Tenancy {
    struct Tenancy *next;
    PluginBox *box;
    bool needs_fini;
} Tenancy;

// By the instance's id.
static Tenancy *tenancies[INSTANCE_LISTS];

static String plugin_box_text(const Native *native) {
    Instance instance = ((const PluginBox *)native)->instance;
    char id[16];
    snprintf(id, sizeof id, "(%u)", instance.id);
    String name = string_at(instance.class->name, strlen(instance.class->name));
    return string_at(join_2(name, string_at(id, strlen(id))), length_of(name) + strlen(id));
}

static bool plugin_box_is_named(const Native *native, const char *type) {
    return strcmp(((const PluginBox *)native)->instance.class->name, type) == 0;
}

static const NativeClass plugin_box_class = {"runtime object", plugin_box_text, plugin_box_is_named};

// As in the VM, a failure goes unremarked.
static void call_fini(Instance instance) {
    int64_t fini = plugin_method_id(instance.class, "fini");
    char reply[64];
    size_t room = sizeof reply;
    if (fini >= 0) instance.class->type->invoke(instance.id, fini, NO_ARGUMENTS, sizeof NO_ARGUMENTS - 1, reply, &room);
}

static void finish_unmarked(Marks marks) {
    for (int list = 0; list < INSTANCE_LISTS; list++) {
        for (Tenancy **link = &tenancies[list], *tenancy; (tenancy = *link);) {
            if (survives(marks, (int64_t)tenancy->box)) {
                link = &tenancy->next;
                continue;
            }
            if (tenancy->needs_fini) call_fini(tenancy->box->instance);
            *link = tenancy->next;
            free(tenancy);
        }
    }
}

Value plugin_box(Instance instance, bool is_new) {
    Tenancy **list = &tenancies[instance.id % INSTANCE_LISTS], *tenancy = *list;
    for (; tenancy; tenancy = tenancy->next) {
        Instance known = tenancy->box->instance;
        if (known.id == instance.id && known.class == instance.class) return object_value(KIND_RUNTIME_OBJECT, tenancy->box);
    }
    PluginBox *box = allocate(sizeof(PluginBox));
    *box = (PluginBox){{{&plugin_box_class}, (Handle)box}, instance};
    tenancy = resize(NULL, sizeof(Tenancy));
    *tenancy = (Tenancy){*list, box, is_new};
    *list = tenancy;
    finish_dead_plugin_boxes = finish_unmarked;
    charge(INSTANCE_SIZE);
    return object_value(KIND_RUNTIME_OBJECT, box);
}

Instance instance_of(Value object) {
    const Foreign *foreign = object_of(object);
    if (foreign->native.class == &plugin_box_class) return ((const PluginBox *)foreign)->instance;
    if (kernel_is_type(foreign->handle, "ArrayBox") || kernel_is_type(foreign->handle, "MapBox")) return (Instance){0};
    // Of one that the kernel has made, only the text tells: `CounterBox(1)`.
    String text = text_of(object);
    int64_t bracket = find_first(text, LITERAL("("), 0), length = length_of(text);
    char first = bracket > 0 && bracket + 2 < length ? bytes_of(text)[bracket + 1] : 0;
    if (first < '0' || first > '9' || bytes_of(text)[length - 1] != ')') return (Instance){0};
    return (Instance){find_plugin_class(bytes_between(text, 0, bracket)), strtol(bytes_of(text) + bracket + 1, NULL, 10)};
}
