// Hakorune's plugins, called through their own interface.
//
// The kernel loads them, but its calls cannot carry a float, a string or a third argument, and give 0
// for every failure. So they are found among the loaded libraries, and called directly.

#pragma once

#include "kernel.h"

#pragma GCC visibility push(hidden)

// What a plugin exports for each class, as `nyash_typebox_CLASS`.
typedef struct {
    uint32_t tag;
    uint16_t version;
    uint16_t size;
    const char *name;
    // A method's id, or 0 for one that it does not know. It may be NULL.
    uint32_t (*resolve)(const char *method);
    // Gives 0, or an error code. `reply_length` is first the room in `reply`.
    int32_t (*invoke)(uint32_t instance, uint32_t method, const char *args, size_t args_length, char *reply,
                      size_t *reply_length);
} TypeBox;

typedef struct PluginClass {
    struct PluginClass *next;
    const TypeBox *type;
    char name[];
} PluginClass;

// An object as its plugin knows it.
typedef struct {
    const PluginClass *class;
    uint32_t id;
} Instance;

// ---- plugin_classes.c ----

// NULL if no loaded library has the class.
const PluginClass *find_plugin_class(String name);
// Each of these gives -1, or NULL, if neither the plugin nor `nyash.toml` says.
int64_t plugin_method_id(const PluginClass *class, const char *method);
int64_t plugin_type_id(const char *class);
const PluginClass *plugin_class_of_type(uint32_t type_id);

// ---- plugin_boxes.c ----

// The one runtime object for an instance. If `is_new`, its `fini` is called when it is collected.
Value plugin_box(Instance instance, bool is_new);
// The instance that a runtime object stands for, whoever made it. The class is NULL if it is no plugin box.
Instance instance_of(Value object);

// ---- plugin_messages.c ----

// Calls a method. Gives the reply, which lasts until the next call, or stops.
String send_to_plugin(Instance receiver, uint32_t method_id, const Call *call);
Value read_reply(String reply, Instance receiver, const Call *call);
// The id of the instance that a constructor has made.
uint32_t read_birth(String reply, const Call *call);

// A list of no arguments.
#define NO_ARGUMENTS "\1\0\0\0"

#pragma GCC visibility pop
