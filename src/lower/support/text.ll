; The text of a value, as `+` and `toString` give it.

@ny.format.void = private unnamed_addr constant [5 x i8] c"void\00"
@ny.format.null = private unnamed_addr constant [5 x i8] c"null\00"
@ny.format.integer = private unnamed_addr constant [5 x i8] c"%lld\00"
@ny.format.true = private unnamed_addr constant [5 x i8] c"true\00"
@ny.format.false = private unnamed_addr constant [6 x i8] c"false\00"
@ny.format.map = private unnamed_addr constant [18 x i8] c"MapBox(size=%lld)\00"
@ny.format.weak = private unnamed_addr constant [15 x i8] c"WeakRef(alive)\00"
@ny.format.future = private unnamed_addr constant [9 x i8] c"<future>\00"
@ny.format.console = private unnamed_addr constant [10 x i8] c"<console>\00"
@ny.format.box_open = private unnamed_addr constant [2 x i8] c"<\00"
@ny.format.box_close = private unnamed_addr constant [11 x i8] c" instance>\00"
@ny.format.variant = private unnamed_addr constant [3 x i8] c"::\00"
@ny.format.array_open = private unnamed_addr constant [2 x i8] c"[\00"
@ny.format.array_comma = private unnamed_addr constant [3 x i8] c", \00"
@ny.format.array_close = private unnamed_addr constant [2 x i8] c"]\00"
@ny.format.array_cycle = private unnamed_addr constant [6 x i8] c"[...]\00"

@ny.message.nesting = private unnamed_addr constant [38 x i8] c"arrays are nested more than 1000 deep\00"

; The text as a lasting string.
define i64 @ny.text(%ny.value %value) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  switch i64 %tag, label %other [
    i64 1, label %integer
    i64 4, label %string
  ]
integer:
  %digits = call i64 @ny.text.int(i64 %bits)
  ret i64 %digits
string:
  ret i64 %bits
other:
  call void @ny.text.write(i64 %tag, i64 %bits)
  %text = call i64 @ny.scratch.keep()
  ret i64 %text
}

define i64 @ny.text.int(i64 %number) #2 {
entry:
  %digits = alloca [24 x i8]
  %written = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %digits, i64 24, ptr @ny.format.integer, i64 %number)
  %length = sext i32 %written to i64
  %text = call i64 @ny.string.copy(ptr %digits, i64 %length)
  ret i64 %text
}

; The text without allocating: the string itself, or else the scratch buffer.
define ptr @ny.text.borrow(%ny.value %value) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_string = icmp eq i64 %tag, 4
  br i1 %is_string, label %string, label %other
string:
  %itself = inttoptr i64 %bits to ptr
  ret ptr %itself
other:
  call void @ny.text.write(i64 %tag, i64 %bits)
  ret ptr @ny.scratch
}

; The texts of two values, joined. Only the result is allocated.
define i64 @ny.text.concat(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits) #2 {
entry:
  %a_is_string = icmp eq i64 %a_tag, 4
  br i1 %a_is_string, label %extend, label %build
extend:
  %b_is_string = icmp eq i64 %b_tag, 4
  br i1 %b_is_string, label %strings, label %convert
strings:
  %joined = call i64 @ny.string.concat(i64 %a_bits, i64 %b_bits)
  ret i64 %joined
convert:
  call void @ny.text.write(i64 %b_tag, i64 %b_bits)
  %count = load i64, ptr @ny.scratch
  %is_empty = icmp eq i64 %count, 0
  br i1 %is_empty, label %unchanged, label %append
unchanged:
  ret i64 %a_bits
append:
  %a = inttoptr i64 %a_bits to ptr
  %bytes_field = getelementptr %ny.string, ptr @ny.scratch, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %extended = call i64 @ny.string.append(ptr %a, ptr %bytes, i64 %count)
  ret i64 %extended
build:
  call void @ny.text.write(i64 %a_tag, i64 %a_bits)
  call void @ny.text.append(i64 %b_tag, i64 %b_bits, i64 0)
  %built = call i64 @ny.scratch.keep()
  ret i64 %built
}

; Replaces the scratch buffer's contents with the text.
define void @ny.text.write(i64 %tag, i64 %bits) #2 {
entry:
  store i64 0, ptr @ny.scratch
  call void @ny.text.append(i64 %tag, i64 %bits, i64 0)
  ret void
}

; Appends the text to the scratch buffer. `%depth` counts the arrays around the value.
define void @ny.text.append(i64 %tag, i64 %bits, i64 %depth) #2 {
entry:
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %null [
    i64 1, label %integer
    i64 2, label %bool
    i64 3, label %float
    i64 4, label %string
    i64 5, label %array
    i64 6, label %map
    i64 7, label %box
    i64 8, label %enum
    i64 9, label %weak
    i64 10, label %future
    i64 11, label %console
    i64 12, label %foreign
  ]
null:
  call void @ny.scratch.format(ptr @ny.format.void, i64 0)
  ret void
integer:
  call void @ny.scratch.format(ptr @ny.format.integer, i64 %bits)
  ret void
bool:
  %is_true = icmp ne i64 %bits, 0
  %word = select i1 %is_true, ptr @ny.format.true, ptr @ny.format.false
  call void @ny.scratch.format(ptr %word, i64 0)
  ret void
float:
  call void @ny.text.float(i64 %bits)
  ret void
string:
  call void @ny.scratch.string(ptr %object)
  ret void
array:
  call void @ny.text.array(ptr %object, i64 %depth)
  ret void
map:
  %size = load i64, ptr %object
  call void @ny.scratch.format(ptr @ny.format.map, i64 %size)
  ret void
box:
  %class = load ptr, ptr %object
  %class_name = load ptr, ptr %class
  call void @ny.scratch.format(ptr @ny.format.box_open, i64 0)
  call void @ny.scratch.string(ptr %class_name)
  call void @ny.scratch.format(ptr @ny.format.box_close, i64 0)
  ret void
enum:
  %enum_name = load ptr, ptr %object
  %variant_name_field = getelementptr %ny.enum, ptr %object, i64 0, i32 1
  %variant_name = load ptr, ptr %variant_name_field
  call void @ny.scratch.string(ptr %enum_name)
  call void @ny.scratch.format(ptr @ny.format.variant, i64 0)
  call void @ny.scratch.string(ptr %variant_name)
  ret void
weak:
  call void @ny.scratch.format(ptr @ny.format.weak, i64 0)
  ret void
future:
  call void @ny.scratch.format(ptr @ny.format.future, i64 0)
  ret void
console:
  call void @ny.scratch.format(ptr @ny.format.console, i64 0)
  ret void
foreign:
  call void @ny.text.foreign(i64 %bits)
  ret void
}

; Appends `[a, b]`, or `[...]` for an array inside itself. The limit on depth protects the stack.
define void @ny.text.array(ptr %array, i64 %depth) #2 {
entry:
  %open_field = getelementptr %ny.array, ptr %array, i64 0, i32 3
  %open = load i8, ptr %open_field
  %is_cycle = icmp ne i8 %open, 0
  br i1 %is_cycle, label %cycle, label %check_depth
cycle:
  call void @ny.scratch.format(ptr @ny.format.array_cycle, i64 0)
  ret void
check_depth:
  %inner_depth = add i64 %depth, 1
  %too_deep = icmp ugt i64 %inner_depth, 1000
  br i1 %too_deep, label %stop, label %write
write:
  store i8 1, ptr %open_field
  call void @ny.scratch.format(ptr @ny.format.array_open, i64 0)
  call void @ny.text.elements(ptr %array, ptr @ny.format.array_comma, i64 2, i64 %inner_depth)
  call void @ny.scratch.format(ptr @ny.format.array_close, i64 0)
  store i8 0, ptr %open_field
  ret void
stop:
  call void @ny.fail(ptr @ny.message.nesting, ptr null)
  unreachable
}

; Appends the texts of the elements, with a separator between them.
define void @ny.text.elements(ptr %array, ptr %separator, i64 %separator_length, i64 %depth) #2 {
entry:
  %length = load i64, ptr %array
  %elements_field = getelementptr %ny.array, ptr %array, i64 0, i32 1
  %elements = load ptr, ptr %elements_field
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %write ]
  %gap = phi i64 [ 0, %entry ], [ %separator_length, %write ]
  %finished = icmp eq i64 %index, %length
  br i1 %finished, label %done, label %write
write:
  %element = getelementptr %ny.value, ptr %elements, i64 %index
  %tag = load i64, ptr %element
  %bits_field = getelementptr %ny.value, ptr %element, i64 0, i32 1
  %bits = load i64, ptr %bits_field
  call void @ny.scratch.append(ptr %separator, i64 %gap)
  call void @ny.text.append(i64 %tag, i64 %bits, i64 %depth)
  %next = add i64 %index, 1
  br label %loop
done:
  ret void
}

define i64 @ny.method.toString.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %text = call i64 @ny.text(%ny.value %receiver)
  ret i64 %text
}

; As `toString`, except that null is `null` and a string is quoted.
define i64 @ny.method.stringify.0(%ny.value %receiver, ptr %at) #2 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  switch i64 %tag, label %other [
    i64 0, label %null
    i64 4, label %string
  ]
null:
  %word = call i64 @ny.string.share(ptr @ny.format.null, i64 4)
  ret i64 %word
string:
  %unquoted = inttoptr i64 %bits to ptr
  %quoted = call i64 @ny.string.quote(ptr %unquoted)
  ret i64 %quoted
other:
  call void @ny.text.write(i64 %tag, i64 %bits)
  %text = call i64 @ny.scratch.keep()
  ret i64 %text
}
