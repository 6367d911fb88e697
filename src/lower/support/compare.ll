; Conditions, equality and order.

@ny.message.condition = private unnamed_addr constant [29 x i8] c"cannot use %s as a condition\00"
@ny.message.order = private unnamed_addr constant [13 x i8] c"%s %s and %s\00"
@ny.message.cannot_order = private unnamed_addr constant [13 x i8] c"cannot order\00"

; The truth of a branch's condition, or of the operand of `not`.
define i1 @ny.truthy(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_integral = call i1 @ny.both_integral(i64 %tag, i64 %tag)
  br i1 %is_integral, label %integral, label %other
integral:
  %nonzero = icmp ne i64 %bits, 0
  ret i1 %nonzero
other:
  %truth = call i1 @ny.truthy.other(i64 %tag, i64 %bits, ptr %at)
  ret i1 %truth
}

; The truth of anything but an integer or a bool. NaN is true.
define i1 @ny.truthy.other(i64 %tag, i64 %bits, ptr %at) #1 {
entry:
  switch i64 %tag, label %stop [
    i64 3, label %float
    i64 4, label %string
  ]
float:
  %number = bitcast i64 %bits to double
  %nonzero = fcmp une double %number, 0.0
  ret i1 %nonzero
string:
  %header = inttoptr i64 %bits to ptr
  %length = load i64, ptr %header, !tbaa !0
  %nonempty = icmp ne i64 %length, 0
  ret i1 %nonempty
stop:
  call void @ny.fail.kind(ptr @ny.message.condition, i64 %tag, ptr %at)
  unreachable
}

; The truth of a `select`'s condition, where the VM lets null pass as false.
define i1 @ny.truthy.select(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %is_null = icmp eq i64 %tag, 0
  br i1 %is_null, label %null, label %other
null:
  ret i1 false
other:
  %truth = call i1 @ny.truthy(%ny.value %value, ptr %at)
  ret i1 %truth
}

; For MIR without types, where a bool cannot be told from 0 or 1.
define %ny.value @ny.bool_as_int(%ny.value %value) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %is_bool = icmp eq i64 %tag, 2
  %new_tag = select i1 %is_bool, i64 1, i64 %tag
  %result = insertvalue %ny.value %value, i64 %new_tag, 0
  ret %ny.value %result
}

; `a == b`. Null, integers and bools equal only themselves, unless the other side is a float.
define i1 @ny.equal(%ny.value %a, %ny.value %b) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %same_kind = icmp eq i64 %a_tag, %b_tag
  br i1 %same_kind, label %alike, label %mixed
alike:
  %is_plain = icmp ult i64 %a_tag, 3
  br i1 %is_plain, label %plain, label %other
plain:
  %same_bits = icmp eq i64 %a_bits, %b_bits
  ret i1 %same_bits
mixed:
  ; Only integer (1) and float (3) have this product.
  %product = mul i64 %a_tag, %b_tag
  %are_numbers = icmp eq i64 %product, 3
  br i1 %are_numbers, label %other, label %unequal
other:
  %equal = call i1 @ny.equal.other(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits)
  ret i1 %equal
unequal:
  ret i1 false
}

; Equality of two values of one kind, or of an integer and a float.
define i1 @ny.equal.other(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits) #1 {
entry:
  switch i64 %a_tag, label %identity [
    i64 1, label %numbers
    i64 3, label %numbers
    i64 4, label %strings
    i64 9, label %weak
  ]
numbers:
  %x = call double @ny.number.as_float(i64 %a_tag, i64 %a_bits)
  %y = call double @ny.number.as_float(i64 %b_tag, i64 %b_bits)
  %same_float = fcmp oeq double %x, %y
  ; Conversion rounds a large integer, so the float must also convert back to it.
  %a_is_integer = icmp eq i64 %a_tag, 1
  %integer = select i1 %a_is_integer, i64 %a_bits, i64 %b_bits
  %converted_back = call i64 @llvm.fptosi.sat.i64.f64(double %x)
  %same_integer = icmp eq i64 %converted_back, %integer
  %both_floats = icmp eq i64 %a_tag, %b_tag
  %exact = or i1 %both_floats, %same_integer
  %same_number = and i1 %same_float, %exact
  ret i1 %same_number
strings:
  %same_text = call i1 @ny.string.equal(i64 %a_bits, i64 %b_bits)
  ret i1 %same_text
weak:
  %a_target = inttoptr i64 %a_bits to ptr
  %b_target = inttoptr i64 %b_bits to ptr
  %difference = call i32 @memcmp(ptr %a_target, ptr %b_target, i64 16)
  %same_target = icmp eq i32 %difference, 0
  ret i1 %same_target
identity:
  %same_object = icmp eq i64 %a_bits, %b_bits
  ret i1 %same_object
}

; `a < b`.
define i1 @ny.less(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %a_is_integer = icmp eq i64 %a_tag, 1
  %b_is_integer = icmp eq i64 %b_tag, 1
  %are_integers = and i1 %a_is_integer, %b_is_integer
  br i1 %are_integers, label %integers, label %other
integers:
  %by_value = icmp slt i64 %a_bits, %b_bits
  ret i1 %by_value
other:
  ; A side that is known to be an integer folds the rest into the stop.
  %has_integer = or i1 %a_is_integer, %b_is_integer
  br i1 %has_integer, label %stop, label %compare
compare:
  %order = call i64 @ny.order(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits, ptr %at)
  %by_order = icmp slt i64 %order, 0
  ret i1 %by_order
stop:
  call void @ny.fail.order(i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}

; `a <= b`.
define i1 @ny.less_equal(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %a_is_integer = icmp eq i64 %a_tag, 1
  %b_is_integer = icmp eq i64 %b_tag, 1
  %are_integers = and i1 %a_is_integer, %b_is_integer
  br i1 %are_integers, label %integers, label %other
integers:
  %by_value = icmp sle i64 %a_bits, %b_bits
  ret i1 %by_value
other:
  ; A side that is known to be an integer folds the rest into the stop.
  %has_integer = or i1 %a_is_integer, %b_is_integer
  br i1 %has_integer, label %stop, label %compare
compare:
  %order = call i64 @ny.order(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits, ptr %at)
  %by_order = icmp sle i64 %order, 0
  ret i1 %by_order
stop:
  call void @ny.fail.order(i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}

; Negative, zero or positive for two floats or two strings. With a NaN it is positive, which
; makes both `<` and `<=` false.
define i64 @ny.order(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits, ptr %at) #1 {
entry:
  %same_kind = icmp eq i64 %a_tag, %b_tag
  br i1 %same_kind, label %alike, label %stop
alike:
  switch i64 %a_tag, label %stop [
    i64 3, label %floats
    i64 4, label %strings
  ]
floats:
  %x = bitcast i64 %a_bits to double
  %y = bitcast i64 %b_bits to double
  %less = fcmp olt double %x, %y
  %differs = fcmp une double %x, %y
  %zero_or_one = zext i1 %differs to i64
  %float_order = select i1 %less, i64 -1, i64 %zero_or_one
  ret i64 %float_order
strings:
  %a = inttoptr i64 %a_bits to ptr
  %b = inttoptr i64 %b_bits to ptr
  %string_order = call i64 @ny.string.order(ptr %a, ptr %b)
  ret i64 %string_order
stop:
  call void @ny.fail.order(i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}

; The message names no operator, because `a > b` arrives here as `b < a`.
define void @ny.fail.order(i64 %a_tag, i64 %b_tag, ptr %at) #0 {
entry:
  call void @ny.fail.kinds(ptr @ny.message.order, ptr @ny.message.cannot_order, i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}
