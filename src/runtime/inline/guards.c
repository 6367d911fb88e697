// Stops, and the guards that the lowering calls in place of a branch, so that a MIR block stays one LLVM block.

#include "core.h"

HELPER void fail(const char *message, Place at) { stop(at, "%s", message); }
HELPER void fail_method(Value receiver, const char *method, Place at) { stop_on_method(receiver, method, at); }

HELPER void require_cast(bool passes, Value value, const char *type, Place at) {
    if (!passes) stop_on_cast(value, type, at);
}

// Stops unless the linker found a definition for a weak symbol.
HELPER void require_symbol(const void *address, const char *name, Place at) {
    if (!address) stop(at, "neither the runtime in use nor a linked library has `%s`", name);
}
