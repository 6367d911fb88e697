// Time and futures. There is one thread, so a future is only a value and a time to wait for.

#include "core.h"

// About 35 years, so that a deadline cannot overflow.
static const int64_t LONGEST_DELAY_MS = (int64_t)1 << 40;

static int64_t microseconds(int clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.seconds * 1000000 + time.nanoseconds / 1000;
}

// 0 or less once it is ready.
static int64_t time_left(const Future *future) {
    return future->ready_at == 0 ? 0 : future->ready_at - microseconds(CLOCK_MONOTONIC);
}

HELPER int64_t now_ms(void) { return microseconds(CLOCK_REALTIME) / 1000; }

HELPER Ref future_new(Value result) {
    Future *future = allocate(sizeof(Future));
    future->result = result;
    return (Ref)future;
}

HELPER Ref future_delay(Value duration, Place at) {
    int64_t delay = clamp(index_of(duration, "env.future.delay", at), LONGEST_DELAY_MS);
    Future *future = allocate(sizeof(Future));
    future->ready_at = microseconds(CLOCK_MONOTONIC) + 1000 * delay;
    return (Ref)future;
}

// As in the VM, the first result stands.
HELPER void future_set(Value target, Value result, Place at) {
    Future *future = object_of(argument_of(target, KIND_FUTURE, "env.future.set", at));
    if (time_left(future) > 0) *future = (Future){result, 0};
}

// A signal may cut a sleep short.
HELPER Value future_await(Value target, Place at) {
    Future *future = object_of(argument_of(target, KIND_FUTURE, "env.future.await", at));
    for (int64_t left; (left = time_left(future)) > 0;) {
        nanosleep(&(struct timespec){left / 1000000, left % 1000000 * 1000}, NULL);
    }
    return future->result;
}
