; Stopping the program, and the checks that most helpers begin with.

; Indexed by tag. Rows of one width need no relocations.
@ny.kind.names = private unnamed_addr constant [13 x [16 x i8]] [
  [16 x i8] c"null\00\00\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"integer\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"bool\00\00\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"float\00\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"string\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"array\00\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"map\00\00\00\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"box\00\00\00\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"enum\00\00\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"weak reference\00\00",
  [16 x i8] c"future\00\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"console\00\00\00\00\00\00\00\00\00",
  [16 x i8] c"runtime object\00\00"
]

@ny.message.placed = private unnamed_addr constant [19 x i8] c"error: %s (in %s)\0A\00"
@ny.message.unplaced = private unnamed_addr constant [11 x i8] c"error: %s\0A\00"
@ny.message.method = private unnamed_addr constant [22 x i8] c"%s has no method `%s`\00"
@ny.message.cast = private unnamed_addr constant [21 x i8] c"cannot cast %s to %s\00"
@ny.message.argument = private unnamed_addr constant [24 x i8] c"`%s` expects %s, got %s\00"

; Every stop ends here. `%at` is null in the few helpers that are not told their place.
define void @ny.fail(ptr %message, ptr %at) #3 {
entry:
  %placed = icmp ne ptr %at, null
  %format = select i1 %placed, ptr @ny.message.placed, ptr @ny.message.unplaced
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr %format, ptr %message, ptr %at)
  call void @exit(i32 70)
  unreachable
}

; Stops with a message that has up to three `%s`.
define void @ny.fail.words(ptr %format, ptr %first, ptr %second, ptr %third, ptr %at) #3 {
entry:
  %message = alloca [1024 x i8]
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %message, i64 1024, ptr %format, ptr %first, ptr %second, ptr %third)
  call void @ny.fail(ptr %message, ptr %at)
  unreachable
}

; Stops with a message that has up to three `%lld`.
define void @ny.fail.numbers(ptr %format, i64 %first, i64 %second, i64 %third, ptr %at) #3 {
entry:
  %message = alloca [256 x i8]
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %message, i64 256, ptr %format, i64 %first, i64 %second, i64 %third)
  call void @ny.fail(ptr %message, ptr %at)
  unreachable
}

; Stops with a message that names one kind.
define void @ny.fail.kind(ptr %format, i64 %tag, ptr %at) #3 {
entry:
  %kind = getelementptr [16 x i8], ptr @ny.kind.names, i64 %tag
  call void @ny.fail.words(ptr %format, ptr %kind, ptr null, ptr null, ptr %at)
  unreachable
}

; Stops with a message that has a word, then up to two kinds.
define void @ny.fail.kinds(ptr %format, ptr %word, i64 %first_tag, i64 %second_tag, ptr %at) #3 {
entry:
  %first = getelementptr [16 x i8], ptr @ny.kind.names, i64 %first_tag
  %second = getelementptr [16 x i8], ptr @ny.kind.names, i64 %second_tag
  call void @ny.fail.words(ptr %format, ptr %word, ptr %first, ptr %second, ptr %at)
  unreachable
}

; Stops with a message that has the value's class, or else its kind, and then a word.
define void @ny.fail.value(ptr %format, i64 %tag, i64 %bits, ptr %word, ptr %at) #3 {
entry:
  %kind = getelementptr [16 x i8], ptr @ny.kind.names, i64 %tag
  %is_box = icmp eq i64 %tag, 7
  br i1 %is_box, label %name_class, label %stop
name_class:
  %box = inttoptr i64 %bits to ptr
  %class = load ptr, ptr %box
  %name = load ptr, ptr %class
  %length = load i64, ptr %name
  %bytes_field = getelementptr %ny.string, ptr %name, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %class_name = call ptr @strndup(ptr %bytes, i64 %length)
  br label %stop
stop:
  %subject = phi ptr [ %kind, %entry ], [ %class_name, %name_class ]
  call void @ny.fail.words(ptr %format, ptr %subject, ptr %word, ptr null, ptr %at)
  unreachable
}

; The receiver's kind or class has no such method.
define void @ny.fail.method(%ny.value %receiver, ptr %method, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  call void @ny.fail.value(ptr @ny.message.method, i64 %tag, i64 %bits, ptr %method, ptr %at)
  unreachable
}

; The value is not of the type that a cast names.
define void @ny.fail.cast(%ny.value %value, ptr %type, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  call void @ny.fail.value(ptr @ny.message.cast, i64 %tag, i64 %bits, ptr %type, ptr %at)
  unreachable
}

; The object behind the receiver of a method that only one kind has.
define ptr @ny.receiver(%ny.value %receiver, i64 %expected, ptr %method, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %fits = icmp eq i64 %tag, %expected
  br i1 %fits, label %done, label %stop
done:
  %object = inttoptr i64 %bits to ptr
  ret ptr %object
stop:
  call void @ny.fail.value(ptr @ny.message.method, i64 %tag, i64 %bits, ptr %method, ptr %at)
  unreachable
}

; The bits of an argument that must be of one kind.
define i64 @ny.argument(%ny.value %argument, i64 %expected, ptr %callee, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %argument, 0
  %bits = extractvalue %ny.value %argument, 1
  %fits = icmp eq i64 %tag, %expected
  br i1 %fits, label %done, label %stop
done:
  ret i64 %bits
stop:
  call void @ny.fail.kinds(ptr @ny.message.argument, ptr %callee, i64 %expected, i64 %tag, ptr %at)
  unreachable
}
