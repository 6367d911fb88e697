; Time and futures. There is one thread, so a future is only a value and a time to wait for.

@ny.name.future_set = private unnamed_addr constant [15 x i8] c"env.future.set\00"
@ny.name.future_await = private unnamed_addr constant [17 x i8] c"env.future.await\00"
@ny.name.future_delay = private unnamed_addr constant [17 x i8] c"env.future.delay\00"

; Microseconds on clock 0 (the calendar) or 1 (monotonic).
define i64 @ny.clock(i64 %clock) #2 {
entry:
  %time = alloca { i64, i64 }
  %id = trunc i64 %clock to i32
  call i32 @clock_gettime(i32 %id, ptr %time)
  %seconds = load i64, ptr %time
  %nanos_field = getelementptr { i64, i64 }, ptr %time, i64 0, i32 1
  %nanos = load i64, ptr %nanos_field
  %whole = mul i64 %seconds, 1000000
  %fraction = udiv i64 %nanos, 1000
  %micros = add i64 %whole, %fraction
  ret i64 %micros
}

define i64 @ny.fn.env.now_ms.0(ptr %at) #0 {
entry:
  %micros = call i64 @ny.clock(i64 0)
  %millis = sdiv i64 %micros, 1000
  ret i64 %millis
}

; A future that is ready at once.
define i64 @ny.fn.env.future.new.1(%ny.value %value, ptr %at) #0 {
entry:
  %future = call ptr @ny.allocate(i64 24)
  call void @ny.store(ptr %future, %ny.value %value)
  %bits = ptrtoint ptr %future to i64
  ret i64 %bits
}

; A future that gives null after some milliseconds.
define i64 @ny.fn.env.future.delay.1(%ny.value %duration, ptr %at) #2 {
entry:
  %requested = call i64 @ny.argument(%ny.value %duration, i64 1, ptr @ny.name.future_delay, ptr %at)
  ; About 35 years, so that the sum below cannot wrap.
  %millis = call i64 @ny.clamp(i64 %requested, i64 u0x10000000000)
  %micros = mul i64 %millis, 1000
  %now = call i64 @ny.clock(i64 1)
  %deadline = add i64 %now, %micros
  %future = call ptr @ny.allocate(i64 24)
  %deadline_field = getelementptr %ny.future, ptr %future, i64 0, i32 1
  store i64 %deadline, ptr %deadline_field
  %bits = ptrtoint ptr %future to i64
  ret i64 %bits
}

; Microseconds until the future is ready; 0 or less once it is.
define i64 @ny.future.remaining(ptr %future) #0 {
entry:
  %deadline_field = getelementptr %ny.future, ptr %future, i64 0, i32 1
  %deadline = load i64, ptr %deadline_field
  %now = call i64 @ny.clock(i64 1)
  %remaining = sub i64 %deadline, %now
  ret i64 %remaining
}

; Resolves a future that is still pending. As in the VM, the first result stands.
define void @ny.fn.env.future.set.2(%ny.value %target, %ny.value %value, ptr %at) #1 {
entry:
  %bits = call i64 @ny.argument(%ny.value %target, i64 10, ptr @ny.name.future_set, ptr %at)
  %future = inttoptr i64 %bits to ptr
  %remaining = call i64 @ny.future.remaining(ptr %future)
  %is_pending = icmp sgt i64 %remaining, 0
  br i1 %is_pending, label %resolve, label %done
resolve:
  %deadline_field = getelementptr %ny.future, ptr %future, i64 0, i32 1
  store i64 0, ptr %deadline_field
  call void @ny.store(ptr %future, %ny.value %value)
  br label %done
done:
  ret void
}

; The result, after sleeping until it is ready. A signal may cut a sleep short, hence the loop.
define %ny.value @ny.fn.env.future.await.1(%ny.value %target, ptr %at) #1 {
entry:
  %bits = call i64 @ny.argument(%ny.value %target, i64 10, ptr @ny.name.future_await, ptr %at)
  %future = inttoptr i64 %bits to ptr
  br label %check
check:
  %remaining = call i64 @ny.future.remaining(ptr %future)
  %is_pending = icmp sgt i64 %remaining, 0
  br i1 %is_pending, label %sleep, label %ready
sleep:
  ; `usleep` may refuse a second or more.
  %step = call i64 @llvm.smin.i64(i64 %remaining, i64 999999)
  %micros = trunc i64 %step to i32
  call i32 @usleep(i32 %micros)
  br label %check
ready:
  %value = call %ny.value @ny.load(ptr %future)
  ret %ny.value %value
}
