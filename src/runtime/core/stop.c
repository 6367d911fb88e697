// Stopping the program: a message on stderr, and the status `RUN_TIME_ERROR`.

#include "core.h"

enum { RUN_TIME_ERROR = 70 };

void stop(Place at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dprintf(STDERR, "error: ");
    vdprintf(STDERR, format, arguments);
    va_end(arguments);
    const char *line = at ? strchr(at, '\n') : NULL;
    if (line) dprintf(STDERR, " (in %.*s)\n  note: at %s", (int)(line - at), at, line + 1);
    else if (at) dprintf(STDERR, " (in %s)", at);
    dprintf(STDERR, "\n");
    exit(RUN_TIME_ERROR);
}

static const char kind_names[][16] = KIND_NAMES;

static const char *noun_of(Value value) {
    if (is(value, KIND_NATIVE_BOX)) return ((const Native *)object_of(value))->class->noun;
    return kind_names[kind_of(value)];
}

// The same, but a user box goes by its class.
static String subject_of(Value value) {
    if (is(value, KIND_BOX)) return ((const Box *)object_of(value))->class->name;
    return string_at(noun_of(value), strlen(noun_of(value)));
}

void stop_on_kind(Value value, const char *format, Place at) { stop(at, format, noun_of(value)); }

// A program that was compiled to tolerate null does not get here with such operands.
static void note_late_tolerance(Value a, Value b) {
    Value other = is(a, KIND_NULL) ? b : is(b, KIND_NULL) ? a : NULL_VALUE;
    const char *setting = getenv("NYASH_VM_TOLERATE_VOID");
    if (setting && *setting == '1' && (is(other, KIND_INTEGER) || is(other, KIND_FLOAT) || is(other, KIND_STRING))) {
        dprintf(STDERR, "note: NYASH_VM_TOLERATE_VOID counts only if it is set when the program is compiled\n");
    }
}

void stop_on_operands(Value a, Value b, const char *symbol, Place at) {
    if (*symbol == '+' || (*symbol == '-' && (is(a, KIND_INTEGER) || is(b, KIND_INTEGER)))) note_late_tolerance(a, b);
    stop(at, "cannot apply `%s` to %s and %s", symbol, noun_of(a), noun_of(b));
}

// The message names no operator, because `a > b` arrives here as `b < a`.
void stop_on_order(Value a, Value b, Place at) {
    note_late_tolerance(a, b);
    stop(at, "cannot order %s and %s", noun_of(a), noun_of(b));
}

void stop_on_division(int64_t divisor, Place at) {
    stop(at, divisor == 0 ? "division by zero" : "integer overflow in division");
}

void stop_on_method(Value receiver, const char *method, Place at) {
    String subject = subject_of(receiver);
    stop(at, "%.*s has no method `%s`", (int)length_of(subject), bytes_of(subject), method);
}

void stop_on_cast(Value value, const char *type, Place at) {
    String subject = subject_of(value);
    stop(at, "cannot cast %.*s to %s", (int)length_of(subject), bytes_of(subject), type);
}

void stop_on_argument(Value argument, Kind expected, const char *callee, Place at) {
    stop(at, "`%s` expects %s, got %s", callee, kind_names[expected], noun_of(argument));
}

// ---- The end of the stack ----

// The main thread's stack may grow to this, if the system lets it. Linux leaves 128 MB free below it.
static const uint64_t STACK_WANTED = 96 << 20;
// A push, or a store in the red zone, faults a little below the stack pointer.
enum { BELOW_STACK_POINTER = 4096 };

static const char *stack_start;
static char signal_stack[32 << 10];

static void on_memory_fault(int signal, SignalInfo *info, SignalContext *context) {
    static const char MESSAGE[] = "error: the stack overflowed; the recursion is endless or too deep\n";
    // All between the stack pointer and the start is stack, so a fault there is past its end.
    if (info->code > 0 && info->address >= context->stack_pointer - BELOW_STACK_POINTER && info->address < stack_start) {
        write(STDERR, MESSAGE, sizeof MESSAGE - 1);
        _exit(RUN_TIME_ERROR);
    }
    // The default action is back, and ends the process as this returns.
    raise(signal);
}

// Called at the start of a program that recurses.
HELPER void guard_stack(void) {
    stack_start = __builtin_frame_address(0);
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.current < STACK_WANTED) {
        limit.current = limit.most < STACK_WANTED ? limit.most : STACK_WANTED;
        setrlimit(RLIMIT_STACK, &limit);
    }
    sigaltstack(&(SignalStack){signal_stack, 0, sizeof signal_stack}, NULL);
    struct sigaction action = {.handler = on_memory_fault, .flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
}
