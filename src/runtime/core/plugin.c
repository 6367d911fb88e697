// Making plugin boxes, and calling the methods of runtime objects.

#include "heap.h"
#include "plugin.h"

// The arguments of the call that comes next. Nothing collects in between.
static Value *pending_args;
static int64_t pending_room;

HELPER void plugin_argument(int64_t position, Value value) {
    if (position >= pending_room) pending_args = resize(pending_args, (pending_room = 2 * position + 2) * sizeof(Value));
    pending_args[position] = value;
}

STOPS static void stop_on_class(const char *name, Place at) {
    const char *disabled = getenv("NYASH_DISABLE_PLUGINS");
    const char *reason = disabled && strcmp(disabled, "1") == 0 ? "NYASH_DISABLE_PLUGINS is set"
                       : plugin_type_id(name) >= 0 ? "nyash.toml names it, but its library has not been loaded"
                                                   : "no nyash.toml beside the executable or in the current folder names it";
    if (!kernel_loads_plugins) reason = "only an executable that is linked with Hakorune's kernel can load plugins";
    stop(at, "`%s` is no class of this module or of a plugin: %s", name, reason);
}

HELPER Ref plugin_new(const char *name, int64_t count, Place at) {
    const PluginClass *class = find_plugin_class(string_at(name, strlen(name)));
    if (!class) stop_on_class(name, at);
    Call call = {NULL_VALUE, "birth", count, pending_args, -1, at};
    int64_t birth = plugin_method_id(class, "birth");
    String reply = send_to_plugin((Instance){class, 0}, birth < 0 ? 0 : birth, &call);
    return plugin_box((Instance){class, read_birth(reply, &call)}, true).bits;
}

HELPER Value plugin_call(Value receiver, const char *method, int64_t count, int64_t expected, Place at) {
    Call call = {receiver_of(receiver, KIND_RUNTIME_OBJECT, method, at), method, count, pending_args, expected, at};
    Instance instance = instance_of(receiver);
    if (!instance.class) return call_kernel_box(&call);
    int64_t id = plugin_method_id(instance.class, method);
    if (id < 0) stop(at, "%s has no method `%s`", instance.class->name, method);
    return read_reply(send_to_plugin(instance, id, &call), instance, &call);
}
