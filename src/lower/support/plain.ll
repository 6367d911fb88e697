; Plain values from constructors and constant tables.

@ny.message.float_box = private unnamed_addr constant [31 x i8] c"cannot make a FloatBox from %s\00"
@ny.message.static_kind = private unnamed_addr constant [41 x i8] c"a table index must be an integer, got %s\00"
@ny.message.static_range = private unnamed_addr constant [45 x i8] c"index %lld is outside a table of length %lld\00"

; `new StringBox(x)`. The VM converts nothing: any other kind gives `""`.
define %ny.value @ny.new.string(%ny.value %argument, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %argument, 0
  %bits = extractvalue %ny.value %argument, 1
  %fits = icmp eq i64 %tag, 4
  %chosen = select i1 %fits, i64 %bits, i64 ptrtoint (ptr @ny.string.empty to i64)
  %result = insertvalue %ny.value { i64 4, i64 0 }, i64 %chosen, 1
  ret %ny.value %result
}

; `new IntegerBox(x)`. The VM converts nothing: any other kind gives 0.
define %ny.value @ny.new.integer(%ny.value %argument, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %argument, 0
  %bits = extractvalue %ny.value %argument, 1
  %fits = icmp eq i64 %tag, 1
  %chosen = select i1 %fits, i64 %bits, i64 0
  %result = insertvalue %ny.value { i64 1, i64 0 }, i64 %chosen, 1
  ret %ny.value %result
}

; `new BoolBox(x)`. The VM converts nothing: any other kind gives false.
define %ny.value @ny.new.bool(%ny.value %argument, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %argument, 0
  %bits = extractvalue %ny.value %argument, 1
  %fits = icmp eq i64 %tag, 2
  %chosen = select i1 %fits, i64 %bits, i64 0
  %result = insertvalue %ny.value { i64 2, i64 0 }, i64 %chosen, 1
  ret %ny.value %result
}

; `new FloatBox(x)`, from a number. Null stands for no argument, and gives 0.
define %ny.value @ny.new.float(%ny.value %argument, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %argument, 0
  %bits = extractvalue %ny.value %argument, 1
  %is_object = icmp uge i64 %tag, 4
  br i1 %is_object, label %stop, label %convert
convert:
  %number = call double @ny.number.as_float(i64 %tag, i64 %bits)
  %float_bits = bitcast double %number to i64
  %result = insertvalue %ny.value { i64 3, i64 0 }, i64 %float_bits, 1
  ret %ny.value %result
stop:
  call void @ny.fail.kind(ptr @ny.message.float_box, i64 %tag, ptr %at)
  unreachable
}

; A checked index into a table of `static_data_load`.
define i64 @ny.static.index(%ny.value %value, i64 %length, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %index = extractvalue %ny.value %value, 1
  %is_integer = icmp eq i64 %tag, 1
  br i1 %is_integer, label %check_range, label %wrong_kind
check_range:
  %in_range = icmp ult i64 %index, %length
  br i1 %in_range, label %done, label %out_of_range
done:
  ret i64 %index
wrong_kind:
  call void @ny.fail.kind(ptr @ny.message.static_kind, i64 %tag, ptr %at)
  unreachable
out_of_range:
  call void @ny.fail.numbers(ptr @ny.message.static_range, i64 %index, i64 %length, i64 0, ptr %at)
  unreachable
}
