; The only file that names symbols of Hakorune's runtime, `libnyash_kernel.a`.
;
; The runtime knows an object by a handle, a small positive number that it cannot tell from an
; integer. So integers are boxed on the way in, and never guessed at on the way out.

; In the kernels of both February and May 2026.
declare i64 @nyash.any.is_type_h(i64, ptr) #4
declare i64 @nyash.any.length_h(i64) #4
declare i64 @nyash.any.toString_h(i64) #4
declare i64 @nyash.array.birth_h() #4
declare i64 @nyash.array.get_hi(i64, i64) #4
declare i64 @nyash.array.push_hh(i64, i64) #4
declare i64 @nyash.array.set_hih(i64, i64, i64) #4
declare i64 @nyash.bool.get_h(i64) #4
declare i64 @nyash.box.from_i64(i64) #4
declare i64 @nyash.box.from_i8_string(ptr) #4
declare i64 @nyash.console.error(ptr) #4
declare i64 @nyash.console.log(ptr) #4
declare ptr @nyash.console.readline() #4
declare i64 @nyash.console.warn(ptr) #4
declare i64 @nyash.debug.trace(ptr) #4
declare i64 @nyash.env.argv_get() #4
declare i64 @nyash.env.box.new_i64x(ptr, i64, i64, i64, i64, i64) #4
declare i64 @nyash.env.get(i64) #4
declare i64 @nyash.env.set(i64, i64) #4
declare i64 @nyash.float.get_bits_h(i64) #4
declare i64 @nyash.integer.get_h(i64) #4
declare i64 @nyash.map.birth_h() #4
declare i64 @nyash.map.get_hh(i64, i64) #4
declare i64 @nyash.map.has_hh(i64, i64) #4
declare i64 @nyash.map.set_hh(i64, i64, i64) #4
declare i64 @nyash.plugin.invoke_by_name_i64(i64, ptr, i64, i64, i64) #4
declare i64 @nyash.string.charCodeAt_h(i64, i64) #4
declare void @nyrt_handle_release_h(i64) #4
declare i64 @nyrt_handle_retain_h(i64) #4

; In May only. Each is null when linked with an older kernel.
declare extern_weak i64 @nyash.box.from_bool(i64) #4
declare extern_weak i64 @nyash.box.from_f64(double) #4
declare extern_weak i64 @nyash.file.close_h(i64) #4
declare extern_weak i64 @nyash.file.open_hhh(i64, i64, i64) #4
declare extern_weak i64 @nyash.file.read_h(i64) #4

@ny.type.array = private unnamed_addr constant [9 x i8] c"ArrayBox\00"
@ny.type.bool = private unnamed_addr constant [8 x i8] c"BoolBox\00"
@ny.type.file = private unnamed_addr constant [8 x i8] c"FileBox\00"
@ny.type.float = private unnamed_addr constant [9 x i8] c"FloatBox\00"
@ny.type.integer = private unnamed_addr constant [11 x i8] c"IntegerBox\00"
@ny.type.map = private unnamed_addr constant [7 x i8] c"MapBox\00"
@ny.type.null = private unnamed_addr constant [8 x i8] c"NullBox\00"
@ny.type.string = private unnamed_addr constant [10 x i8] c"StringBox\00"
@ny.type.string_view = private unnamed_addr constant [14 x i8] c"StringViewBox\00"
@ny.type.void = private unnamed_addr constant [8 x i8] c"VoidBox\00"

@ny.name.close = private unnamed_addr constant [6 x i8] c"close\00"
@ny.name.len = private unnamed_addr constant [4 x i8] c"len\00"
@ny.name.open = private unnamed_addr constant [5 x i8] c"open\00"
@ny.name.read = private unnamed_addr constant [5 x i8] c"read\00"
@ny.name.size = private unnamed_addr constant [5 x i8] c"size\00"
@ny.name.toString = private unnamed_addr constant [9 x i8] c"toString\00"
@ny.file.read_mode = private unnamed_addr constant [2 x i8] c"r\00"

@ny.message.export = private unnamed_addr constant [30 x i8] c"cannot pass %s to the runtime\00"
@ny.message.export_integer = private unnamed_addr constant [44 x i8] c"cannot pass %s to the runtime as an integer\00"
@ny.message.export_float = private unnamed_addr constant [41 x i8] c"cannot pass %s to the runtime as a float\00"
@ny.message.export_depth = private unnamed_addr constant [64 x i8] c"cannot pass containers nested more than 100 deep to the runtime\00"
@ny.message.no_floats = private unnamed_addr constant [32 x i8] c"this runtime cannot box a float\00"
@ny.message.variable = private unnamed_addr constant [64 x i8] c"an environment variable's name must not be empty or contain `=`\00"
@ny.message.ambiguous = private unnamed_addr constant [98 x i8] c"the runtime gave %lld, which may be an integer or a handle; give the result a type in value_types\00"
@ny.message.plugin_new = private unnamed_addr constant [59 x i8] c"the runtime cannot make a %s; is its plugin in nyash.toml?\00"
@ny.message.plugin_new_arity = private unnamed_addr constant [46 x i8] c"cannot pass more than 4 arguments to a new %s\00"
@ny.message.plugin_arity = private unnamed_addr constant [60 x i8] c"cannot pass more than 2 arguments to the plugin method `%s`\00"
@ny.message.unserved = private unnamed_addr constant [57 x i8] c"the runtime's %s has no method `%s` with these arguments\00"
@ny.message.file_read = private unnamed_addr constant [21 x i8] c"cannot read the file\00"

; ---- The console and the environment ----

define void @ny.fn.print.0(ptr %at) #0 {
entry:
  call i64 @nyash.console.log(ptr @ny.string.no_bytes)
  ret void
}

define void @ny.fn.print.1(%ny.value %value, ptr %at) #0 {
entry:
  %line = call ptr @ny.line(%ny.value %value, ptr %at)
  call i64 @nyash.console.log(ptr %line)
  ret void
}

define void @ny.fn.warn.1(%ny.value %value, ptr %at) #0 {
entry:
  %line = call ptr @ny.line(%ny.value %value, ptr %at)
  call i64 @nyash.console.warn(ptr %line)
  ret void
}

define void @ny.fn.error.1(%ny.value %value, ptr %at) #0 {
entry:
  %line = call ptr @ny.line(%ny.value %value, ptr %at)
  call i64 @nyash.console.error(ptr %line)
  ret void
}

define void @ny.fn.trace.1(%ny.value %value, ptr %at) #0 {
entry:
  %line = call ptr @ny.line(%ny.value %value, ptr %at)
  call i64 @nyash.debug.trace(ptr %line)
  ret void
}

define i64 @ny.fn.readLine.0(ptr %at) #0 {
entry:
  %line = call ptr @nyash.console.readline()
  %string = call i64 @ny.import.c_string(ptr %line)
  ret i64 %string
}

; A variable's value, or null if it is not set.
define %ny.value @ny.fn.env.get.1(%ny.value %name, ptr %at) #2 {
entry:
  %c_name = call ptr @ny.export.borrow(%ny.value %name, ptr %at)
  %name_handle = call i64 @nyash.box.from_i8_string(ptr %c_name)
  %handle = call i64 @nyash.env.get(i64 %name_handle)
  call void @nyrt_handle_release_h(i64 %name_handle)
  %is_unset = icmp eq i64 %handle, 0
  br i1 %is_unset, label %unset, label %set
set:
  %text = call i64 @ny.import.text(i64 %handle)
  call void @nyrt_handle_release_h(i64 %handle)
  %value = insertvalue %ny.value { i64 4, i64 0 }, i64 %text, 1
  ret %ny.value %value
unset:
  ret %ny.value zeroinitializer
}

; Null sets the variable to the empty string. The runtime would abort on a name that libc refuses.
define void @ny.fn.env.set.2(%ny.value %name, %ny.value %value, ptr %at) #2 {
entry:
  %c_name = call ptr @ny.export.borrow(%ny.value %name, ptr %at)
  %length = call i64 @strlen(ptr %c_name)
  %equals_sign = call ptr @memchr(ptr %c_name, i32 61, i64 %length) ; '='
  %is_empty = icmp eq i64 %length, 0
  %has_equals_sign = icmp ne ptr %equals_sign, null
  %is_invalid = or i1 %is_empty, %has_equals_sign
  br i1 %is_invalid, label %stop, label %set
set:
  %name_handle = call i64 @nyash.box.from_i8_string(ptr %c_name)
  %tag = extractvalue %ny.value %value, 0
  %is_null = icmp eq i64 %tag, 0
  %text = call ptr @ny.export.borrow(%ny.value %value, ptr %at)
  %c_value = select i1 %is_null, ptr @ny.string.no_bytes, ptr %text
  %value_handle = call i64 @nyash.box.from_i8_string(ptr %c_value)
  call i64 @nyash.env.set(i64 %name_handle, i64 %value_handle)
  call void @nyrt_handle_release_h(i64 %name_handle)
  call void @nyrt_handle_release_h(i64 %value_handle)
  ret void
stop:
  call void @ny.fail(ptr @ny.message.variable, ptr %at)
  unreachable
}

; A new array of the program's arguments, without its name.
define i64 @ny.fn.env.argv.0(ptr %at) #2 {
entry:
  %theirs = call i64 @nyash.env.argv_get()
  %count = call i64 @nyash.any.length_h(i64 %theirs)
  %ours = call i64 @ny.array.new()
  %array = inttoptr i64 %ours to ptr
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %copy ]
  %finished = icmp eq i64 %index, %count
  br i1 %finished, label %done, label %copy
copy:
  %handle = call i64 @nyash.array.get_hi(i64 %theirs, i64 %index)
  %text = call i64 @ny.import.text(i64 %handle)
  %argument = insertvalue %ny.value { i64 4, i64 0 }, i64 %text, 1
  call void @ny.array.push(ptr %array, %ny.value %argument)
  %next = add i64 %index, 1
  br label %loop
done:
  call void @nyrt_handle_release_h(i64 %theirs)
  ret i64 %ours
}

; ---- The program's result ----

; The kernel would unbox a raw result that happens to be a live handle, so it is always boxed.
define i64 @ny.result.int(i64 %number) #0 {
entry:
  %handle = call i64 @nyash.box.from_i64(i64 %number)
  ret i64 %handle
}

; Anything but an integer or a bool counts as 0.
define i64 @ny.result(%ny.value %value) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_integral = call i1 @ny.both_integral(i64 %tag, i64 %tag)
  %number = select i1 %is_integral, i64 %bits, i64 0
  %handle = call i64 @ny.result.int(i64 %number)
  ret i64 %handle
}

; ---- Our values, to the runtime ----

; A handle for a parameter that takes an object or any value.
define i64 @ny.export.handle(%ny.value %value, ptr %at) #0 {
entry:
  %handle = call i64 @ny.export.nested(%ny.value %value, i64 0, ptr %at)
  ret i64 %handle
}

; Containers are copied. `%depth` counts those around the value, so that a cycle stops.
define i64 @ny.export.nested(%ny.value %value, i64 %depth, ptr %at) #2 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %object = inttoptr i64 %bits to ptr
  %inner_depth = add i64 %depth, 1
  %too_deep = icmp ugt i64 %depth, 100
  br i1 %too_deep, label %stop_depth, label %choose
choose:
  switch i64 %tag, label %stop_kind [
    i64 0, label %as_is
    i64 1, label %integer
    i64 2, label %bool
    i64 3, label %float
    i64 4, label %string
    i64 5, label %array
    i64 6, label %map
    i64 12, label %as_is
  ]
as_is:
  ret i64 %bits
integer:
  %integer_handle = call i64 @nyash.box.from_i64(i64 %bits)
  ret i64 %integer_handle
bool:
  %has_bools = icmp ne ptr @nyash.box.from_bool, null
  br i1 %has_bools, label %box_bool, label %integer
box_bool:
  %bool_handle = call i64 @nyash.box.from_bool(i64 %bits)
  ret i64 %bool_handle
float:
  %has_floats = icmp ne ptr @nyash.box.from_f64, null
  br i1 %has_floats, label %box_float, label %stop_float
box_float:
  %number = bitcast i64 %bits to double
  %float_handle = call i64 @nyash.box.from_f64(double %number)
  ret i64 %float_handle
string:
  %string_handle = call i64 @ny.export.string(ptr %object, ptr %at)
  ret i64 %string_handle
array:
  %array_handle = call i64 @ny.export.array(ptr %object, i64 %inner_depth, ptr %at)
  ret i64 %array_handle
map:
  %map_handle = call i64 @ny.export.map(ptr %object, i64 %inner_depth, ptr %at)
  ret i64 %map_handle
stop_depth:
  call void @ny.fail(ptr @ny.message.export_depth, ptr %at)
  unreachable
stop_float:
  call void @ny.fail(ptr @ny.message.no_floats, ptr %at)
  unreachable
stop_kind:
  call void @ny.fail.kind(ptr @ny.message.export, i64 %tag, ptr %at)
  unreachable
}

define i64 @ny.export.string(ptr %string, ptr %at) #2 {
entry:
  store i64 0, ptr @ny.scratch
  call void @ny.scratch.string(ptr %string)
  %c_string = call ptr @ny.scratch.c_string(ptr %at)
  %handle = call i64 @nyash.box.from_i8_string(ptr %c_string)
  ret i64 %handle
}

define i64 @ny.export.array(ptr %array, i64 %depth, ptr %at) #2 {
entry:
  %copy = call i64 @nyash.array.birth_h()
  %length = load i64, ptr %array
  %elements_field = getelementptr %ny.array, ptr %array, i64 0, i32 1
  %elements = load ptr, ptr %elements_field
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %push ]
  %finished = icmp eq i64 %index, %length
  br i1 %finished, label %done, label %push
push:
  %element = getelementptr %ny.value, ptr %elements, i64 %index
  %value = load %ny.value, ptr %element
  %handle = call i64 @ny.export.nested(%ny.value %value, i64 %depth, ptr %at)
  call i64 @nyash.array.push_hh(i64 %copy, i64 %handle)
  call void @ny.export.release(%ny.value %value, i64 %handle)
  %next = add i64 %index, 1
  br label %loop
done:
  ret i64 %copy
}

define i64 @ny.export.map(ptr %map, i64 %depth, ptr %at) #2 {
entry:
  %copy = call i64 @nyash.map.birth_h()
  %entries_field = getelementptr %ny.map, ptr %map, i64 0, i32 1
  %entries = load ptr, ptr %entries_field
  %capacity_field = getelementptr %ny.map, ptr %map, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %visit ], [ %next, %set ]
  %next = add i64 %index, 1
  %finished = icmp eq i64 %index, %capacity
  br i1 %finished, label %done, label %visit
visit:
  %current = getelementptr %ny.entry, ptr %entries, i64 %index
  %key = load ptr, ptr %current
  %is_free = icmp eq ptr %key, null
  br i1 %is_free, label %loop, label %set
set:
  %value_field = getelementptr %ny.entry, ptr %current, i64 0, i32 2
  %value = load %ny.value, ptr %value_field
  %key_handle = call i64 @ny.export.string(ptr %key, ptr %at)
  %value_handle = call i64 @ny.export.nested(%ny.value %value, i64 %depth, ptr %at)
  call i64 @nyash.map.set_hh(i64 %copy, i64 %key_handle, i64 %value_handle)
  call void @nyrt_handle_release_h(i64 %key_handle)
  call void @ny.export.release(%ny.value %value, i64 %value_handle)
  br label %loop
done:
  ret i64 %copy
}

; Releases the handle that was made for a number, bool or string. A container's is kept: the May
; kernel's arrays hold one by its handle number alone, which a release would hand to another object.
define void @ny.export.release(%ny.value %original, i64 %handle) #0 {
entry:
  %tag = extractvalue %ny.value %original, 0
  %offset = sub i64 %tag, 1
  %is_plain = icmp ult i64 %offset, 4
  br i1 %is_plain, label %release, label %done
release:
  call void @nyrt_handle_release_h(i64 %handle)
  br label %done
done:
  ret void
}

; For a parameter that takes a raw integer.
define i64 @ny.export.integer(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_plain = icmp ult i64 %tag, 3
  %is_foreign = icmp eq i64 %tag, 12
  %fits = or i1 %is_plain, %is_foreign
  br i1 %fits, label %done, label %stop
done:
  ret i64 %bits
stop:
  call void @ny.fail.kind(ptr @ny.message.export_integer, i64 %tag, ptr %at)
  unreachable
}

; For an extern of unknown signature: integers and bools raw, the rest as handles.
define i64 @ny.export.raw(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_plain = icmp ult i64 %tag, 3
  br i1 %is_plain, label %raw, label %boxed
raw:
  ret i64 %bits
boxed:
  %handle = call i64 @ny.export.handle(%ny.value %value, ptr %at)
  ret i64 %handle
}

; For a parameter that takes a double. Integers and bools are converted.
define double @ny.export.float(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %offset = sub i64 %tag, 1
  %is_number = icmp ult i64 %offset, 3
  br i1 %is_number, label %convert, label %stop
convert:
  %number = call double @ny.number.as_float(i64 %tag, i64 %bits)
  ret double %number
stop:
  call void @ny.fail.kind(ptr @ny.message.export_float, i64 %tag, ptr %at)
  unreachable
}

; The value's text as a C string in the scratch buffer.
define ptr @ny.export.borrow(%ny.value %value, ptr %at) #2 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  call void @ny.text.write(i64 %tag, i64 %bits)
  %c_string = call ptr @ny.scratch.c_string(ptr %at)
  ret ptr %c_string
}

; The value's text as a C string of its own, for `ny.export.free`.
define ptr @ny.export.c_string(%ny.value %value, ptr %at) #2 {
entry:
  %borrowed = call ptr @ny.export.borrow(%ny.value %value, ptr %at)
  %length = load i64, ptr @ny.scratch
  %size = add i64 %length, 1
  %copy = call ptr @ny.reallocate(ptr null, i64 %size)
  call ptr @memcpy(ptr %copy, ptr %borrowed, i64 %size)
  ret ptr %copy
}

define void @ny.export.free(ptr %c_string) #0 {
entry:
  call void @free(ptr %c_string)
  ret void
}

; ---- The runtime's values, to us ----

define i1 @ny.handle.is(i64 %handle, ptr %type) #0 {
entry:
  %answer = call i64 @nyash.any.is_type_h(i64 %handle, ptr %type)
  %is_type = icmp ne i64 %answer, 0
  ret i1 %is_type
}

; Appends the text of a runtime object to the scratch buffer. It goes byte by byte, because the
; runtime's C strings cannot be freed.
define void @ny.text.foreign(i64 %handle) #2 {
entry:
  %byte = alloca i8
  %text = call i64 @nyash.any.toString_h(i64 %handle)
  ; An empty text must still leave the buffer allocated.
  call void @ny.scratch.append(ptr %byte, i64 0)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %append ]
  %code = call i64 @nyash.string.charCodeAt_h(i64 %text, i64 %index)
  %finished = icmp slt i64 %code, 0
  br i1 %finished, label %done, label %append
append:
  %narrow = trunc i64 %code to i8
  store i8 %narrow, ptr %byte
  call void @ny.scratch.append(ptr %byte, i64 1)
  %next = add i64 %index, 1
  br label %loop
done:
  call void @nyrt_handle_release_h(i64 %text)
  ret void
}

; The text of a runtime object, as a string of ours.
define i64 @ny.import.text(i64 %handle) #2 {
entry:
  store i64 0, ptr @ny.scratch
  call void @ny.text.foreign(i64 %handle)
  %string = call i64 @ny.scratch.keep()
  ret i64 %string
}

; A copy of a C string. Null, which is how the runtime fails, gives the empty string.
define i64 @ny.import.c_string(ptr %c_string) #2 {
entry:
  %is_null = icmp eq ptr %c_string, null
  %bytes = select i1 %is_null, ptr @ny.string.no_bytes, ptr %c_string
  %length = call i64 @strlen(ptr %bytes)
  %string = call i64 @ny.string.copy(ptr %bytes, i64 %length)
  ret i64 %string
}

; Plain values become ours, and the rest stay foreign. The handle is not released: the runtime
; may have returned one that it caches, or one of the call's arguments.
define %ny.value @ny.import.handle(i64 %handle) #2 {
entry:
  %is_zero = icmp eq i64 %handle, 0
  %is_null_box = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.null)
  %is_void_box = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.void)
  %is_boxed_null = or i1 %is_null_box, %is_void_box
  %is_null = or i1 %is_zero, %is_boxed_null
  br i1 %is_null, label %null, label %try_string
null:
  ret %ny.value zeroinitializer
try_string:
  %is_owned = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.string)
  %is_view = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.string_view)
  %is_string = or i1 %is_owned, %is_view
  br i1 %is_string, label %read_string, label %try_integer
read_string:
  %text = call i64 @ny.import.text(i64 %handle)
  %string = insertvalue %ny.value { i64 4, i64 0 }, i64 %text, 1
  ret %ny.value %string
try_integer:
  %is_integer = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.integer)
  br i1 %is_integer, label %read_integer, label %try_bool
read_integer:
  %number = call i64 @nyash.integer.get_h(i64 %handle)
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %number, 1
  ret %ny.value %integer
try_bool:
  %is_bool = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.bool)
  br i1 %is_bool, label %read_bool, label %try_float
read_bool:
  %truth = call i64 @nyash.bool.get_h(i64 %handle)
  %bool = insertvalue %ny.value { i64 2, i64 0 }, i64 %truth, 1
  ret %ny.value %bool
try_float:
  %is_float = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.float)
  br i1 %is_float, label %read_float, label %other
read_float:
  %bits = call i64 @nyash.float.get_bits_h(i64 %handle)
  %float = insertvalue %ny.value { i64 3, i64 0 }, i64 %bits, 1
  ret %ny.value %float
other:
  %foreign = insertvalue %ny.value { i64 12, i64 0 }, i64 %handle, 1
  ret %ny.value %foreign
}

; A result that is raw if it is an integer or a bool, and otherwise a handle. `%expected` is the
; tag that the MIR hints at, or -1.
define %ny.value @ny.import.mixed(i64 %raw, i64 %expected, ptr %at) #0 {
entry:
  switch i64 %expected, label %handle [
    i64 -1, label %unhinted
    i64 0, label %null
    i64 1, label %number
    i64 2, label %truth
  ]
null:
  ret %ny.value zeroinitializer
unhinted:
  call void @ny.import.require_no_handle(i64 %raw, ptr %at)
  br label %number
number:
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %raw, 1
  ret %ny.value %integer
truth:
  %nonzero = icmp ne i64 %raw, 0
  %bit = zext i1 %nonzero to i64
  %bool = insertvalue %ny.value { i64 2, i64 0 }, i64 %bit, 1
  ret %ny.value %bool
handle:
  %object = call %ny.value @ny.import.handle(i64 %raw)
  ret %ny.value %object
}

; Stops if the number is a live handle. Retaining it is the one test that both kernels have.
define void @ny.import.require_no_handle(i64 %raw, ptr %at) #2 {
entry:
  %retained = call i64 @nyrt_handle_retain_h(i64 %raw)
  %is_live = icmp ne i64 %retained, 0
  br i1 %is_live, label %stop, label %done
done:
  ret void
stop:
  call void @ny.fail.numbers(ptr @ny.message.ambiguous, i64 %raw, i64 0, i64 0, ptr %at)
  unreachable
}

; ---- Plugins, and the runtime's own boxes ----

; The handle of a new box. Arguments past `%count` must be null.
define i64 @ny.plugin.new(ptr %type, i64 %count, %ny.value %a, %ny.value %b, %ny.value %c, %ny.value %d, ptr %at) #2 {
entry:
  %too_many = icmp ugt i64 %count, 4
  br i1 %too_many, label %stop, label %make
make:
  %a_handle = call i64 @ny.export.handle(%ny.value %a, ptr %at)
  %b_handle = call i64 @ny.export.handle(%ny.value %b, ptr %at)
  %c_handle = call i64 @ny.export.handle(%ny.value %c, ptr %at)
  %d_handle = call i64 @ny.export.handle(%ny.value %d, ptr %at)
  %box = call i64 @nyash.env.box.new_i64x(ptr %type, i64 %count, i64 %a_handle, i64 %b_handle, i64 %c_handle, i64 %d_handle)
  call void @ny.export.release(%ny.value %a, i64 %a_handle)
  call void @ny.export.release(%ny.value %b, i64 %b_handle)
  call void @ny.export.release(%ny.value %c, i64 %c_handle)
  call void @ny.export.release(%ny.value %d, i64 %d_handle)
  %failed = icmp eq i64 %box, 0
  br i1 %failed, label %stop, label %done
done:
  ret i64 %box
stop:
  %format = phi ptr [ @ny.message.plugin_new_arity, %entry ], [ @ny.message.plugin_new, %make ]
  call void @ny.fail.words(ptr %format, ptr %type, ptr null, ptr null, ptr %at)
  unreachable
}

; Whether a call is of this method with this many arguments.
define i1 @ny.plugin.is(ptr %method, i64 %count, ptr %name, i64 %arity) #2 {
entry:
  %difference = call i32 @strcmp(ptr %method, ptr %name)
  %same_name = icmp eq i32 %difference, 0
  %same_arity = icmp eq i64 %count, %arity
  %same = and i1 %same_name, %same_arity
  ret i1 %same
}

; A method of a runtime object. Arguments past `%count` must be null. The runtime dispatches only
; to plugins and gives 0 for its own boxes, so those are served here.
define %ny.value @ny.plugin.call(%ny.value %receiver, ptr %method, i64 %count, %ny.value %a, %ny.value %b, i64 %expected, ptr %at) #2 {
entry:
  %object = call ptr @ny.receiver(%ny.value %receiver, i64 12, ptr %method, ptr %at)
  %handle = ptrtoint ptr %object to i64
  %too_many = icmp ugt i64 %count, 2
  br i1 %too_many, label %stop, label %try_text
try_text:
  %wants_text = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.toString, i64 0)
  br i1 %wants_text, label %to_text, label %try_array
to_text:
  %text = call i64 @ny.import.text(i64 %handle)
  %string = insertvalue %ny.value { i64 4, i64 0 }, i64 %text, 1
  ret %ny.value %string
try_array:
  %is_array = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.array)
  %is_map = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.map)
  %is_container = or i1 %is_array, %is_map
  br i1 %is_container, label %try_length, label %try_file
try_length:
  %is_length = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.length, i64 0)
  %is_len = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.len, i64 0)
  %is_size = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.size, i64 0)
  %is_alias = or i1 %is_len, %is_size
  %wants_length = or i1 %is_length, %is_alias
  br i1 %wants_length, label %measure, label %container
measure:
  %length = call i64 @nyash.any.length_h(i64 %handle)
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %length, 1
  ret %ny.value %integer
container:
  br i1 %is_array, label %array, label %map
array:
  %from_array = call %ny.value @ny.plugin.array(i64 %handle, ptr %method, i64 %count, %ny.value %a, %ny.value %b, i64 %expected, ptr %at)
  ret %ny.value %from_array
map:
  %from_map = call %ny.value @ny.plugin.map(i64 %handle, ptr %method, i64 %count, %ny.value %a, %ny.value %b, ptr %at)
  ret %ny.value %from_map
try_file:
  ; Before May, a FileBox is a plugin like any other.
  %has_files = icmp ne ptr @nyash.file.open_hhh, null
  %is_file = call i1 @ny.handle.is(i64 %handle, ptr @ny.type.file)
  %is_own_file = and i1 %has_files, %is_file
  br i1 %is_own_file, label %file, label %plugin
file:
  %from_file = call %ny.value @ny.plugin.file(i64 %handle, ptr %method, i64 %count, %ny.value %a, %ny.value %b, ptr %at)
  ret %ny.value %from_file
plugin:
  %a_handle = call i64 @ny.export.handle(%ny.value %a, ptr %at)
  %b_handle = call i64 @ny.export.handle(%ny.value %b, ptr %at)
  %raw = call i64 @nyash.plugin.invoke_by_name_i64(i64 %handle, ptr %method, i64 %count, i64 %a_handle, i64 %b_handle)
  ; Released first, so that they do not make an integer result look like a handle.
  call void @ny.export.release(%ny.value %a, i64 %a_handle)
  call void @ny.export.release(%ny.value %b, i64 %b_handle)
  %from_plugin = call %ny.value @ny.import.mixed(i64 %raw, i64 %expected, ptr %at)
  ret %ny.value %from_plugin
stop:
  call void @ny.fail.words(ptr @ny.message.plugin_arity, ptr %method, ptr null, ptr null, ptr %at)
  unreachable
}

; `push`, `get`, `set` and `has` on an array of the runtime's.
define %ny.value @ny.plugin.array(i64 %array, ptr %method, i64 %count, %ny.value %a, %ny.value %b, i64 %expected, ptr %at) #2 {
entry:
  %is_push = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.push, i64 1)
  br i1 %is_push, label %push, label %try_indexed
push:
  %pushed = call i64 @ny.export.handle(%ny.value %a, ptr %at)
  call i64 @nyash.array.push_hh(i64 %array, i64 %pushed)
  call void @ny.export.release(%ny.value %a, i64 %pushed)
  br label %null
try_indexed:
  %is_get = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.get, i64 1)
  %is_set = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.set, i64 2)
  %is_has = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.has, i64 1)
  %is_read = or i1 %is_get, %is_has
  %is_indexed = or i1 %is_read, %is_set
  br i1 %is_indexed, label %indexed, label %stop
indexed:
  %index = call i64 @ny.argument(%ny.value %a, i64 1, ptr %method, ptr %at)
  br i1 %is_set, label %set, label %read
set:
  %stored = call i64 @ny.export.handle(%ny.value %b, ptr %at)
  call i64 @nyash.array.set_hih(i64 %array, i64 %index, i64 %stored)
  call void @ny.export.release(%ny.value %b, i64 %stored)
  br label %null
read:
  %length = call i64 @nyash.any.length_h(i64 %array)
  %in_range = icmp ult i64 %index, %length
  br i1 %is_has, label %has, label %check_range
has:
  %bit = zext i1 %in_range to i64
  %bool = insertvalue %ny.value { i64 2, i64 0 }, i64 %bit, 1
  ret %ny.value %bool
check_range:
  br i1 %in_range, label %get, label %null
get:
  %raw = call i64 @nyash.array.get_hi(i64 %array, i64 %index)
  %element = call %ny.value @ny.import.mixed(i64 %raw, i64 %expected, ptr %at)
  ret %ny.value %element
null:
  ret %ny.value zeroinitializer
stop:
  call void @ny.fail.words(ptr @ny.message.unserved, ptr @ny.type.array, ptr %method, ptr null, ptr %at)
  unreachable
}

; `get`, `set` and `has` on a map of the runtime's.
define %ny.value @ny.plugin.map(i64 %map, ptr %method, i64 %count, %ny.value %a, %ny.value %b, ptr %at) #2 {
entry:
  %is_get = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.get, i64 1)
  %is_set = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.set, i64 2)
  %is_has = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.has, i64 1)
  %is_read = or i1 %is_get, %is_has
  %is_keyed = or i1 %is_read, %is_set
  br i1 %is_keyed, label %keyed, label %stop
keyed:
  %c_key = call ptr @ny.export.borrow(%ny.value %a, ptr %at)
  %key = call i64 @nyash.box.from_i8_string(ptr %c_key)
  br i1 %is_set, label %set, label %read
set:
  %stored = call i64 @ny.export.handle(%ny.value %b, ptr %at)
  call i64 @nyash.map.set_hh(i64 %map, i64 %key, i64 %stored)
  call void @ny.export.release(%ny.value %b, i64 %stored)
  br label %done
read:
  %answer = call i64 @nyash.map.has_hh(i64 %map, i64 %key)
  %present = icmp ne i64 %answer, 0
  br i1 %is_has, label %has, label %check_present
has:
  %bit = zext i1 %present to i64
  %bool = insertvalue %ny.value { i64 2, i64 0 }, i64 %bit, 1
  br label %done
check_present:
  ; For a missing key the February kernel would give a message as the value.
  br i1 %present, label %get, label %done
get:
  %handle = call i64 @nyash.map.get_hh(i64 %map, i64 %key)
  %value = call %ny.value @ny.import.handle(i64 %handle)
  br label %done
done:
  %result = phi %ny.value [ zeroinitializer, %set ], [ %bool, %has ], [ zeroinitializer, %check_present ], [ %value, %get ]
  call void @nyrt_handle_release_h(i64 %key)
  ret %ny.value %result
stop:
  call void @ny.fail.words(ptr @ny.message.unserved, ptr @ny.type.map, ptr %method, ptr null, ptr %at)
  unreachable
}

; `open`, `read` and `close` on the May kernel's FileBox. `open` gives the integer 1 or 0.
define %ny.value @ny.plugin.file(i64 %file, ptr %method, i64 %count, %ny.value %a, %ny.value %b, ptr %at) #2 {
entry:
  %has_path = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.open, i64 1)
  %has_mode = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.open, i64 2)
  %is_open = or i1 %has_path, %has_mode
  br i1 %is_open, label %open, label %try_read
open:
  %c_path = call ptr @ny.export.borrow(%ny.value %a, ptr %at)
  %path = call i64 @nyash.box.from_i8_string(ptr %c_path)
  %given_mode = call ptr @ny.export.borrow(%ny.value %b, ptr %at)
  %c_mode = select i1 %has_mode, ptr %given_mode, ptr @ny.file.read_mode
  %mode = call i64 @nyash.box.from_i8_string(ptr %c_mode)
  %opened = call i64 @nyash.file.open_hhh(i64 %file, i64 %path, i64 %mode)
  call void @nyrt_handle_release_h(i64 %path)
  call void @nyrt_handle_release_h(i64 %mode)
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %opened, 1
  ret %ny.value %integer
try_read:
  %is_read = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.read, i64 0)
  br i1 %is_read, label %read, label %try_close
read:
  %contents = call i64 @nyash.file.read_h(i64 %file)
  %failed = icmp eq i64 %contents, 0
  br i1 %failed, label %stop_read, label %import
import:
  %text = call i64 @ny.import.text(i64 %contents)
  call void @nyrt_handle_release_h(i64 %contents)
  %string = insertvalue %ny.value { i64 4, i64 0 }, i64 %text, 1
  ret %ny.value %string
try_close:
  %is_close = call i1 @ny.plugin.is(ptr %method, i64 %count, ptr @ny.name.close, i64 0)
  br i1 %is_close, label %close, label %stop_method
close:
  call i64 @nyash.file.close_h(i64 %file)
  ret %ny.value zeroinitializer
stop_read:
  call void @ny.fail(ptr @ny.message.file_read, ptr %at)
  unreachable
stop_method:
  call void @ny.fail.words(ptr @ny.message.unserved, ptr @ny.type.file, ptr %method, ptr null, ptr %at)
  unreachable
}
