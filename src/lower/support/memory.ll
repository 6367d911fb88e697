; Allocation. Values are never freed; only storage that no value can reach is.

@ny.message.memory = private unnamed_addr constant [14 x i8] c"out of memory\00"

; Zeroed memory, which holds nulls.
define ptr @ny.allocate(i64 %size) #0 {
entry:
  %memory = call ptr @calloc(i64 1, i64 %size)
  %failed = icmp eq ptr %memory, null
  br i1 %failed, label %stop, label %done
done:
  ret ptr %memory
stop:
  call void @ny.fail(ptr @ny.message.memory, ptr null)
  unreachable
}

; Resizes `%old`, which may be null. The size must not be 0, and new bytes are not zeroed.
define ptr @ny.reallocate(ptr %old, i64 %size) #2 {
entry:
  %memory = call ptr @realloc(ptr %old, i64 %size)
  %failed = icmp eq ptr %memory, null
  br i1 %failed, label %stop, label %done
done:
  ret ptr %memory
stop:
  call void @ny.fail(ptr @ny.message.memory, ptr null)
  unreachable
}

; Reads a stored value. Two plain loads optimise better than one of the pair.
define %ny.value @ny.load(ptr %address) #0 {
entry:
  %bits_field = getelementptr %ny.value, ptr %address, i64 0, i32 1
  %tag = load i64, ptr %address, !tbaa !1
  %bits = load i64, ptr %bits_field, !tbaa !1
  %tagged = insertvalue %ny.value zeroinitializer, i64 %tag, 0
  %value = insertvalue %ny.value %tagged, i64 %bits, 1
  ret %ny.value %value
}

define void @ny.store(ptr %address, %ny.value %value) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %bits_field = getelementptr %ny.value, ptr %address, i64 0, i32 1
  store i64 %tag, ptr %address, !tbaa !1
  store i64 %bits, ptr %bits_field, !tbaa !1
  ret void
}
