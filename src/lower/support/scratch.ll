; The one buffer in which text is built. Reusing it is why printing and lookups do not leak.
;
; It is a string, so anything that only reads a string can read it. A helper empties it by storing
; 0 to its length, and must be done with it before calling another that does the same.

@ny.scratch = private global %ny.string zeroinitializer
@ny.scratch.capacity = private global i64 0

@ny.message.nul = private unnamed_addr constant [54 x i8] c"cannot pass a string that contains NUL to the runtime\00"

; Appends bytes from outside the buffer. There is always room for a terminator after them.
define void @ny.scratch.append(ptr %more, i64 %count) #2 {
entry:
  %bytes_field = getelementptr %ny.string, ptr @ny.scratch, i64 0, i32 1
  %old_length = load i64, ptr @ny.scratch
  %capacity = load i64, ptr @ny.scratch.capacity
  %length = add i64 %old_length, %count
  %fits = icmp ult i64 %length, %capacity
  br i1 %fits, label %write, label %grow
grow:
  %doubled = shl i64 %length, 1
  %new_capacity = add i64 %doubled, 64
  %old_bytes = load ptr, ptr %bytes_field
  %new_bytes = call ptr @ny.reallocate(ptr %old_bytes, i64 %new_capacity)
  store ptr %new_bytes, ptr %bytes_field
  store i64 %new_capacity, ptr @ny.scratch.capacity
  br label %write
write:
  %bytes = load ptr, ptr %bytes_field
  %tail = getelementptr i8, ptr %bytes, i64 %old_length
  call ptr @memcpy(ptr %tail, ptr %more, i64 %count)
  store i64 %length, ptr @ny.scratch
  ret void
}

define void @ny.scratch.string(ptr %string) #2 {
entry:
  %length = load i64, ptr %string
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  call void @ny.scratch.append(ptr %bytes, i64 %length)
  ret void
}

; Appends a short `printf` format that takes one integer or none.
define void @ny.scratch.format(ptr %format, i64 %number) #2 {
entry:
  %text = alloca [48 x i8]
  %written = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %text, i64 48, ptr %format, i64 %number)
  %length = sext i32 %written to i64
  call void @ny.scratch.append(ptr %text, i64 %length)
  ret void
}

; The contents as a lasting string.
define i64 @ny.scratch.keep() #2 {
entry:
  %length = load i64, ptr @ny.scratch
  %bytes_field = getelementptr %ny.string, ptr @ny.scratch, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %string = call i64 @ny.string.copy(ptr %bytes, i64 %length)
  ret i64 %string
}

; The contents as a C string, valid until the buffer's next use. Something, if only an empty
; string, must have been appended.
define ptr @ny.scratch.c_string(ptr %at) #2 {
entry:
  %length = load i64, ptr @ny.scratch
  %bytes_field = getelementptr %ny.string, ptr @ny.scratch, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %end = getelementptr i8, ptr %bytes, i64 %length
  store i8 0, ptr %end
  %c_length = call i64 @strlen(ptr %bytes)
  %whole = icmp eq i64 %c_length, %length
  br i1 %whole, label %done, label %stop
done:
  ret ptr %bytes
stop:
  call void @ny.fail(ptr @ny.message.nul, ptr %at)
  unreachable
}
