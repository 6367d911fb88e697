; Printing, as functions and as methods of the console, and ending the program.

@ny.name.log = private unnamed_addr constant [4 x i8] c"log\00"
@ny.name.warn = private unnamed_addr constant [5 x i8] c"warn\00"
@ny.name.error = private unnamed_addr constant [6 x i8] c"error\00"
@ny.name.exit = private unnamed_addr constant [5 x i8] c"exit\00"

@ny.message.panic = private unnamed_addr constant [6 x i8] c"panic\00"
@ny.format.panic = private unnamed_addr constant [8 x i8] c"panic: \00"

; The line that shows a value, as a C string in the scratch buffer. Integers and strings have paths
; of their own, so that printing them does not link the text of every other kind.
define ptr @ny.line(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  store i64 0, ptr @ny.scratch
  switch i64 %tag, label %other [
    i64 1, label %integer
    i64 4, label %string
  ]
integer:
  call void @ny.scratch.format(ptr @ny.format.integer, i64 %bits)
  br label %terminate
string:
  %text = inttoptr i64 %bits to ptr
  call void @ny.scratch.string(ptr %text)
  br label %terminate
other:
  call void @ny.line.other(i64 %tag, i64 %bits)
  br label %terminate
terminate:
  %line = call ptr @ny.scratch.c_string(ptr %at)
  ret ptr %line
}

; Null prints as `null`, although its text is `void`.
define void @ny.line.other(i64 %tag, i64 %bits) #2 {
entry:
  %is_null = icmp eq i64 %tag, 0
  br i1 %is_null, label %null, label %other
null:
  call void @ny.scratch.format(ptr @ny.format.null, i64 0)
  ret void
other:
  call void @ny.text.append(i64 %tag, i64 %bits, i64 0)
  ret void
}

define void @ny.method.log.1(%ny.value %receiver, %ny.value %value, ptr %at) #0 {
entry:
  call ptr @ny.receiver(%ny.value %receiver, i64 11, ptr @ny.name.log, ptr %at)
  call void @ny.fn.print.1(%ny.value %value, ptr %at)
  ret void
}

define void @ny.method.warn.1(%ny.value %receiver, %ny.value %value, ptr %at) #0 {
entry:
  call ptr @ny.receiver(%ny.value %receiver, i64 11, ptr @ny.name.warn, ptr %at)
  call void @ny.fn.warn.1(%ny.value %value, ptr %at)
  ret void
}

define void @ny.method.error.1(%ny.value %receiver, %ny.value %value, ptr %at) #0 {
entry:
  call ptr @ny.receiver(%ny.value %receiver, i64 11, ptr @ny.name.error, ptr %at)
  call void @ny.fn.error.1(%ny.value %value, ptr %at)
  ret void
}

define void @ny.fn.exit.0(ptr %at) #0 {
entry:
  call void @exit(i32 0)
  unreachable
}

define void @ny.fn.exit.1(%ny.value %status, ptr %at) #0 {
entry:
  %number = call %ny.value @ny.bool_as_int(%ny.value %status)
  %code = call i64 @ny.argument(%ny.value %number, i64 1, ptr @ny.name.exit, ptr %at)
  %low_bits = trunc i64 %code to i32
  call void @exit(i32 %low_bits)
  unreachable
}

define void @ny.fn.panic.0(ptr %at) #0 {
entry:
  call void @ny.fail(ptr @ny.message.panic, ptr %at)
  unreachable
}

define void @ny.fn.panic.1(%ny.value %reason, ptr %at) #3 {
entry:
  %tag = extractvalue %ny.value %reason, 0
  %bits = extractvalue %ny.value %reason, 1
  store i64 0, ptr @ny.scratch
  call void @ny.scratch.format(ptr @ny.format.panic, i64 0)
  call void @ny.text.append(i64 %tag, i64 %bits, i64 0)
  %message = call ptr @ny.scratch.c_string(ptr %at)
  call void @ny.fail(ptr %message, ptr %at)
  unreachable
}
