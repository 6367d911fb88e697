// A plugin's arguments and replies. Each is a list: a version and a count, then for each value a tag, a
// length and its bytes. All four numbers have 16 bits, and are little-endian, as both targets are.

#include "plugin.h"

typedef enum { TAG_BOOL = 1, TAG_I32, TAG_I64, TAG_F32, TAG_F64, TAG_STRING, TAG_BYTES, TAG_BOX, TAG_VOID } Tag;

enum { LIST_VERSION = 1, FIRST_PAYLOAD = 8, LONGEST_PAYLOAD = 0xFFFF };

// What a `TAG_BOX` holds.
typedef struct {
    uint32_t type_id;
    uint32_t id;
} BoxPayload;

static void append_pair(Builder *builder, uint16_t first, uint16_t second) {
    append_string(builder, string_at((const char *)(uint16_t[]){first, second}, 4));
}

static void append_tagged(Builder *builder, Tag tag, const void *bytes, int64_t length) {
    append_pair(builder, tag, length);
    append_string(builder, string_at(bytes, length));
}

static void append_argument(Builder *builder, Value value, Place at) {
    Instance instance = is(value, KIND_RUNTIME_OBJECT) ? instance_of(value) : (Instance){0};
    if (instance.class) {
        int64_t type_id = plugin_type_id(instance.class->name);
        if (type_id < 0) stop(at, "cannot pass a %s to a plugin: nyash.toml has no type_id for it", instance.class->name);
        append_tagged(builder, TAG_BOX, &(BoxPayload){type_id, instance.id}, sizeof(BoxPayload));
    } else if (is(value, KIND_STRING)) {
        if (length_of(value) > LONGEST_PAYLOAD) stop(at, "cannot pass a string of over %d bytes to a plugin", LONGEST_PAYLOAD);
        append_tagged(builder, TAG_STRING, bytes_of(value), length_of(value));
    } else if (is_object(value)) {
        stop_on_kind(value, "cannot pass %s to a plugin", at);
    } else if (is(value, KIND_NULL)) {
        append_pair(builder, TAG_VOID, 0);
    } else if (is(value, KIND_BOOL)) {
        append_tagged(builder, TAG_BOOL, &value.bits, 1);
    } else {
        append_tagged(builder, is(value, KIND_FLOAT) ? TAG_F64 : TAG_I64, &value.bits, sizeof value.bits);
    }
}

static const char *reason_of(int32_t code) {
    switch (code) {
    case -1: return "its result is longer than a plugin can give";
    case -2: return "it does not know the type";
    case -3: return "it has no such method";
    case -4: return "it does not take these arguments";
    case -8: return "the object is not in a state for it";
    default: return "it reports an error";
    }
}

String send_to_plugin(Instance receiver, uint32_t method_id, const Call *call) {
    // There is room for any reply, so that no call has to be repeated.
    static char reply[FIRST_PAYLOAD + LONGEST_PAYLOAD];
    if (call->count > UINT16_MAX) stop(call->at, "cannot pass more than %d arguments to a plugin", UINT16_MAX);
    Builder args;
    begin_text(&args);
    append_pair(&args, LIST_VERSION, call->count);
    for (int64_t index = 0; index < call->count; index++) append_argument(&args, call->args[index], call->at);
    // Some plugins give nothing by leaving the reply and its length as they are.
    memset(reply, 0, FIRST_PAYLOAD);
    size_t length = sizeof reply;
    int32_t code = receiver.class->type->invoke(receiver.id, method_id, args.bytes, args.length, reply, &length);
    discard_text(&args);
    if (code != 0) {
        stop(call->at, "the plugin failed in `%s.%s`: %s (code %d)", receiver.class->name, call->method, reason_of(code), code);
    }
    return string_at(reply, length < sizeof reply ? length : sizeof reply);
}

STOPS static void stop_on_reply(const Call *call, const char *what) {
    stop(call->at, "the plugin's `%s` gave %s", call->method, what);
}

static void read_payload(String payload, void *into, int64_t length, const Call *call) {
    if (length_of(payload) != length) stop_on_reply(call, "a reply that cannot be read");
    memcpy(into, bytes_of(payload), length);
}

#define PAYLOAD_AS(type) ({ type held; read_payload(payload, &held, sizeof held, call); held; })

Value read_reply(String reply, Instance receiver, const Call *call) {
    if (length_of(reply) < FIRST_PAYLOAD) return NULL_VALUE;
    uint16_t head[4];
    memcpy(head, bytes_of(reply), sizeof head);
    if (head[1] == 0) return NULL_VALUE;
    if (FIRST_PAYLOAD + head[3] > length_of(reply)) stop_on_reply(call, "a reply that cannot be read");
    String payload = bytes_between(reply, FIRST_PAYLOAD, FIRST_PAYLOAD + head[3]);
    switch ((Tag)(head[2] & 0xFF)) {
    case TAG_BOOL: return bool_value(PAYLOAD_AS(uint8_t) != 0);
    case TAG_I32: return integer_value(PAYLOAD_AS(int32_t));
    case TAG_I64: return integer_value(PAYLOAD_AS(int64_t));
    case TAG_F32: return float_value(PAYLOAD_AS(float));
    case TAG_F64: return float_value(PAYLOAD_AS(double));
    case TAG_STRING:
    case TAG_BYTES:
        if (!is_utf8(bytes_of(payload), length_of(payload))) stop_on_reply(call, "bytes that are not UTF-8");
        return copy_text(bytes_of(payload), length_of(payload));
    case TAG_BOX: {
        BoxPayload box = PAYLOAD_AS(BoxPayload);
        bool is_alike = plugin_type_id(receiver.class->name) == box.type_id;
        const PluginClass *class = is_alike ? receiver.class : plugin_class_of_type(box.type_id);
        if (!class) stop_on_reply(call, "a box whose type_id is not in nyash.toml");
        return plugin_box((Instance){class, box.id}, false);
    }
    // With a payload, it is one of the kernel's handles.
    case TAG_VOID: return length_of(payload) == 0 ? NULL_VALUE : from_handle(kernel_retain(PAYLOAD_AS(Handle)));
    }
    stop_on_reply(call, "a value of an unknown kind");
}

// Some plugins give the bare id, and some a list with the box.
uint32_t read_birth(String reply, const Call *call) {
    bool is_list = length_of(reply) == FIRST_PAYLOAD + sizeof(BoxPayload) && bytes_of(reply)[4] == TAG_BOX;
    String payload = is_list ? bytes_between(reply, FIRST_PAYLOAD, length_of(reply)) : reply;
    return is_list ? PAYLOAD_AS(BoxPayload).id : PAYLOAD_AS(uint32_t);
}
