// The console, the environment, and ending the program.

#include "kernel.h"

static String console_text(const Native *) { return LITERAL("<console>"); }
static bool console_is_named(const Native *, const char *type) { return strcmp(type, "ConsoleBox") == 0; }

static const NativeClass console_class = {"console", console_text, console_is_named};
const Native the_console = {&console_class};

// Null prints as `null`, although its text is `void`.
static void write_line(int64_t (*sink)(const char *), Value value, Place at) {
    Builder builder;
    sink(begin_c_string(&builder, is(value, KIND_NULL) ? LITERAL("null") : value, at));
    discard_text(&builder);
}

HELPER void print_line(void) { kernel_log(""); }
HELPER void print(Value value, Place at) { write_line(kernel_log, value, at); }
HELPER void print_warning(Value value, Place at) { write_line(kernel_warn, value, at); }
HELPER void print_error(Value value, Place at) { write_line(kernel_error, value, at); }
HELPER void print_trace(Value value, Place at) { write_line(kernel_trace, value, at); }

HELPER void print_complaint(Value value, Place at) {
    Builder builder;
    dprintf(STDERR, "Error: %s\n", begin_c_string(&builder, value, at));
    discard_text(&builder);
}

static void require_console(Value receiver, const char *method, Place at) {
    if (!is(receiver, KIND_NATIVE_BOX) || object_of(receiver) != &the_console) stop_on_method(receiver, method, at);
}

HELPER void console_log(Value receiver, Value value, Place at) {
    require_console(receiver, "log", at);
    print(value, at);
}

HELPER void console_warn(Value receiver, Value value, Place at) {
    require_console(receiver, "warn", at);
    print_warning(value, at);
}

HELPER void console_error(Value receiver, Value value, Place at) {
    require_console(receiver, "error", at);
    print_error(value, at);
}

HELPER void console_clear(Value receiver, Place at) { require_console(receiver, "clear", at); }

// The kernel's own gives "", which means the end of input, for a line that it cannot take.
HELPER String read_line(Place at) {
    static char *line;
    static size_t room;
    long length = getline(&line, &room, stdin);
    if (length < 0 && !feof(stdin)) stop(at, "cannot read standard input");
    if (!is_utf8(line, length)) stop(at, "a line of standard input is not UTF-8");
    while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r')) length--;
    return length > 0 ? copy_text(line, length) : LITERAL("");
}

HELPER Value env_get(Value name, Place at) {
    Handle key = text_to_handle(name, at), found = kernel_env_get(key);
    let_go(key);
    return found == 0 ? NULL_VALUE : text_from_handle(found);
}

// The kernel would abort on a name that the C library refuses.
HELPER void env_set(Value name, Value value, Place at) {
    String text = text_of(name);
    Handle key = text_to_handle(text, at);
    if (length_of(text) == 0 || memchr(bytes_of(text), '=', length_of(text))) {
        stop(at, "an environment variable's name must not be empty or contain `=`");
    }
    Handle setting = text_to_handle(is(value, KIND_NULL) ? LITERAL("") : value, at);
    kernel_env_set(key, setting);
    let_go(key);
    let_go(setting);
}

HELPER Ref env_argv(void) {
    Handle theirs = kernel_arguments();
    Array *ours = new_array();
    for (int64_t index = 0, count = kernel_length(theirs); index < count; index++) {
        append_item(ours, text_from_handle(kernel_array_get(theirs, index)));
    }
    let_go(theirs);
    return (Ref)ours;
}

void (*check_loans_at_end)(void);

static int64_t ending_with(int64_t status) {
    if (check_loans_at_end) check_loans_at_end();
    return status;
}

HELPER void exit_plainly(void) { exit((int)ending_with(0)); }

HELPER void exit_with(Value status, Place at) {
    exit((int)ending_with(is(status, KIND_BOOL) ? status.bits : index_of(status, "exit", at)));
}

HELPER void panic(Place at) { stop(at, "panic"); }

HELPER void panic_with(Value reason, Place at) {
    Builder builder;
    stop(at, "panic: %s", begin_c_string(&builder, reason, at));
}

// What `ny_main` returns. The kernel would unbox a raw result that happens to be a live handle.
HELPER int64_t result(Value value) { return kernel_box_integer(ending_with(is_integral(value) ? value.bits : 0)); }
