; Operators on values whose kinds are not known until run time. Integers wrap.

@ny.message.binary = private unnamed_addr constant [31 x i8] c"cannot apply `%s` to %s and %s\00"
@ny.message.unary = private unnamed_addr constant [24 x i8] c"cannot apply `%s` to %s\00"
@ny.message.zero = private unnamed_addr constant [17 x i8] c"division by zero\00"
@ny.message.quotient = private unnamed_addr constant [29 x i8] c"integer overflow in division\00"

@ny.operator.add = private unnamed_addr constant [2 x i8] c"+\00"
@ny.operator.sub = private unnamed_addr constant [2 x i8] c"-\00"
@ny.operator.mul = private unnamed_addr constant [2 x i8] c"*\00"
@ny.operator.div = private unnamed_addr constant [2 x i8] c"/\00"
@ny.operator.rem = private unnamed_addr constant [2 x i8] c"%\00"
@ny.operator.and = private unnamed_addr constant [2 x i8] c"&\00"
@ny.operator.or = private unnamed_addr constant [2 x i8] c"|\00"
@ny.operator.xor = private unnamed_addr constant [2 x i8] c"^\00"
@ny.operator.shl = private unnamed_addr constant [3 x i8] c"<<\00"
@ny.operator.shr = private unnamed_addr constant [3 x i8] c">>\00"
@ny.operator.bitnot = private unnamed_addr constant [2 x i8] c"~\00"

; Whether each tag is integer (1) or bool (2): arithmetic takes a bool for 0 or 1.
define i1 @ny.both_integral(i64 %a_tag, i64 %b_tag) #0 {
entry:
  %a_offset = sub i64 %a_tag, 1
  %b_offset = sub i64 %b_tag, 1
  %offsets = or i64 %a_offset, %b_offset
  %both = icmp ult i64 %offsets, 2
  ret i1 %both
}

; Stops unless both operands are integers or bools.
define void @ny.require_integral(ptr %operator, i64 %a_tag, i64 %b_tag, ptr %at) #0 {
entry:
  %integral = call i1 @ny.both_integral(i64 %a_tag, i64 %b_tag)
  br i1 %integral, label %done, label %stop
done:
  ret void
stop:
  call void @ny.fail.kinds(ptr @ny.message.binary, ptr %operator, i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}

; Stops unless both operands are floats.
define void @ny.require_floats(ptr %operator, i64 %a_tag, i64 %b_tag, ptr %at) #0 {
entry:
  %a_is_float = icmp eq i64 %a_tag, 3
  %b_is_float = icmp eq i64 %b_tag, 3
  %floats = and i1 %a_is_float, %b_is_float
  br i1 %floats, label %done, label %stop
done:
  ret void
stop:
  call void @ny.fail.kinds(ptr @ny.message.binary, ptr %operator, i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}

; `a + b`: the one operator that mixes kinds.
define %ny.value @ny.add(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %integral = call i1 @ny.both_integral(i64 %a_tag, i64 %b_tag)
  br i1 %integral, label %integers, label %other
integers:
  %sum = add i64 %a_bits, %b_bits
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %sum, 1
  ret %ny.value %integer
other:
  %a_is_string = icmp eq i64 %a_tag, 4
  %b_is_string = icmp eq i64 %b_tag, 4
  %textual = or i1 %a_is_string, %b_is_string
  br i1 %textual, label %strings, label %floats
strings:
  %joined = call i64 @ny.add.text(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits, ptr %at)
  %string = insertvalue %ny.value { i64 4, i64 0 }, i64 %joined, 1
  ret %ny.value %string
floats:
  %float_sum = call i64 @ny.add.floats(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits, ptr %at)
  %float = insertvalue %ny.value { i64 3, i64 0 }, i64 %float_sum, 1
  ret %ny.value %float
}

; The bits of the sum of a float and another number.
define i64 @ny.add.floats(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits, ptr %at) #2 {
entry:
  %a_offset = sub i64 %a_tag, 1
  %b_offset = sub i64 %b_tag, 1
  %a_is_number = icmp ult i64 %a_offset, 3
  %b_is_number = icmp ult i64 %b_offset, 3
  %numbers = and i1 %a_is_number, %b_is_number
  br i1 %numbers, label %add, label %stop
add:
  %x = call double @ny.number.as_float(i64 %a_tag, i64 %a_bits)
  %y = call double @ny.number.as_float(i64 %b_tag, i64 %b_bits)
  %sum = fadd double %x, %y
  %bits = bitcast double %sum to i64
  ret i64 %bits
stop:
  call void @ny.fail.kinds(ptr @ny.message.binary, ptr @ny.operator.add, i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}

; The sum of a string and anything but null, in either order.
define i64 @ny.add.text(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits, ptr %at) #2 {
entry:
  %product = mul i64 %a_tag, %b_tag
  %has_null = icmp eq i64 %product, 0
  br i1 %has_null, label %stop, label %join
join:
  %joined = call i64 @ny.text.concat(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits)
  ret i64 %joined
stop:
  call void @ny.fail.kinds(ptr @ny.message.binary, ptr @ny.operator.add, i64 %a_tag, i64 %b_tag, ptr %at)
  unreachable
}

; An integer, bool or float as a double.
define double @ny.number.as_float(i64 %tag, i64 %bits) #0 {
entry:
  %is_float = icmp eq i64 %tag, 3
  %itself = bitcast i64 %bits to double
  %converted = sitofp i64 %bits to double
  %number = select i1 %is_float, double %itself, double %converted
  ret double %number
}

; `a - b`, on two integers or two floats.
define %ny.value @ny.sub(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %integral = call i1 @ny.both_integral(i64 %a_tag, i64 %b_tag)
  br i1 %integral, label %integers, label %floats
integers:
  %difference = sub i64 %a_bits, %b_bits
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %difference, 1
  ret %ny.value %integer
floats:
  call void @ny.require_floats(ptr @ny.operator.sub, i64 %a_tag, i64 %b_tag, ptr %at)
  %x = bitcast i64 %a_bits to double
  %y = bitcast i64 %b_bits to double
  %float_difference = fsub double %x, %y
  %bits = bitcast double %float_difference to i64
  %float = insertvalue %ny.value { i64 3, i64 0 }, i64 %bits, 1
  ret %ny.value %float
}

; `a * b`, on two integers or two floats.
define %ny.value @ny.mul(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %integral = call i1 @ny.both_integral(i64 %a_tag, i64 %b_tag)
  br i1 %integral, label %integers, label %floats
integers:
  %product = mul i64 %a_bits, %b_bits
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %product, 1
  ret %ny.value %integer
floats:
  call void @ny.require_floats(ptr @ny.operator.mul, i64 %a_tag, i64 %b_tag, ptr %at)
  %x = bitcast i64 %a_bits to double
  %y = bitcast i64 %b_bits to double
  %float_product = fmul double %x, %y
  %bits = bitcast double %float_product to i64
  %float = insertvalue %ny.value { i64 3, i64 0 }, i64 %bits, 1
  ret %ny.value %float
}

; `a / b`, on two integers or two floats.
define %ny.value @ny.div(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %integral = call i1 @ny.both_integral(i64 %a_tag, i64 %b_tag)
  br i1 %integral, label %integers, label %floats
integers:
  %quotient = call i64 @ny.int.div(i64 %a_bits, i64 %b_bits, ptr %at)
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %quotient, 1
  ret %ny.value %integer
floats:
  call void @ny.require_floats(ptr @ny.operator.div, i64 %a_tag, i64 %b_tag, ptr %at)
  %x = bitcast i64 %a_bits to double
  %y = bitcast i64 %b_bits to double
  %float_quotient = call double @ny.float.div(double %x, double %y, ptr %at)
  %bits = bitcast double %float_quotient to i64
  %float = insertvalue %ny.value { i64 3, i64 0 }, i64 %bits, 1
  ret %ny.value %float
}

; `a % b`, on two integers or two floats.
define %ny.value @ny.rem(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %integral = call i1 @ny.both_integral(i64 %a_tag, i64 %b_tag)
  br i1 %integral, label %integers, label %floats
integers:
  %remainder = call i64 @ny.int.rem(i64 %a_bits, i64 %b_bits, ptr %at)
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %remainder, 1
  ret %ny.value %integer
floats:
  call void @ny.require_floats(ptr @ny.operator.rem, i64 %a_tag, i64 %b_tag, ptr %at)
  %x = bitcast i64 %a_bits to double
  %y = bitcast i64 %b_bits to double
  %float_remainder = call double @ny.float.rem(double %x, double %y)
  %bits = bitcast double %float_remainder to i64
  %float = insertvalue %ny.value { i64 3, i64 0 }, i64 %bits, 1
  ret %ny.value %float
}

; `a & b`. Two bools (tag 2) give a bool, and any integer (tag 1) an integer: the lesser tag.
define %ny.value @ny.and(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  call void @ny.require_integral(ptr @ny.operator.and, i64 %a_tag, i64 %b_tag, ptr %at)
  %tag = call i64 @llvm.smin.i64(i64 %a_tag, i64 %b_tag)
  %bits = and i64 %a_bits, %b_bits
  %tagged = insertvalue %ny.value zeroinitializer, i64 %tag, 0
  %result = insertvalue %ny.value %tagged, i64 %bits, 1
  ret %ny.value %result
}

; `a | b`. Two bools (tag 2) give a bool, and any integer (tag 1) an integer: the lesser tag.
define %ny.value @ny.or(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  call void @ny.require_integral(ptr @ny.operator.or, i64 %a_tag, i64 %b_tag, ptr %at)
  %tag = call i64 @llvm.smin.i64(i64 %a_tag, i64 %b_tag)
  %bits = or i64 %a_bits, %b_bits
  %tagged = insertvalue %ny.value zeroinitializer, i64 %tag, 0
  %result = insertvalue %ny.value %tagged, i64 %bits, 1
  ret %ny.value %result
}

; `a ^ b`, an integer even for two bools.
define %ny.value @ny.xor(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  call void @ny.require_integral(ptr @ny.operator.xor, i64 %a_tag, i64 %b_tag, ptr %at)
  %bits = xor i64 %a_bits, %b_bits
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %bits, 1
  ret %ny.value %integer
}

; `a << b`. The count is taken modulo 64.
define %ny.value @ny.shl(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  call void @ny.require_integral(ptr @ny.operator.shl, i64 %a_tag, i64 %b_tag, ptr %at)
  %count = and i64 %b_bits, 63
  %bits = shl i64 %a_bits, %count
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %bits, 1
  ret %ny.value %integer
}

; `a >> b`, keeping the sign. The count is taken modulo 64.
define %ny.value @ny.shr(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  call void @ny.require_integral(ptr @ny.operator.shr, i64 %a_tag, i64 %b_tag, ptr %at)
  %count = and i64 %b_bits, 63
  %bits = ashr i64 %a_bits, %count
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %bits, 1
  ret %ny.value %integer
}

; `-value`.
define %ny.value @ny.neg(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  switch i64 %tag, label %stop [
    i64 1, label %integral
    i64 2, label %integral
    i64 3, label %floating
  ]
integral:
  %negated = sub i64 0, %bits
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %negated, 1
  ret %ny.value %integer
floating:
  %sign_flipped = xor i64 %bits, -9223372036854775808
  %float = insertvalue %ny.value { i64 3, i64 0 }, i64 %sign_flipped, 1
  ret %ny.value %float
stop:
  call void @ny.fail.kinds(ptr @ny.message.unary, ptr @ny.operator.sub, i64 %tag, i64 0, ptr %at)
  unreachable
}

; `~value`.
define %ny.value @ny.bitnot(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %integral = call i1 @ny.both_integral(i64 %tag, i64 %tag)
  br i1 %integral, label %invert, label %stop
invert:
  %inverted = xor i64 %bits, -1
  %integer = insertvalue %ny.value { i64 1, i64 0 }, i64 %inverted, 1
  ret %ny.value %integer
stop:
  call void @ny.fail.kinds(ptr @ny.message.unary, ptr @ny.operator.bitnot, i64 %tag, i64 0, ptr %at)
  unreachable
}

; Stops on the two divisions that LLVM leaves undefined.
define void @ny.int.require_divisible(i64 %a, i64 %b, ptr %at) #0 {
entry:
  %by_zero = icmp eq i64 %b, 0
  %is_minimum = icmp eq i64 %a, -9223372036854775808
  %by_minus_one = icmp eq i64 %b, -1
  %overflows = and i1 %is_minimum, %by_minus_one
  %undefined = or i1 %by_zero, %overflows
  br i1 %undefined, label %stop, label %done
done:
  ret void
stop:
  %message = select i1 %by_zero, ptr @ny.message.zero, ptr @ny.message.quotient
  call void @ny.fail(ptr %message, ptr %at)
  unreachable
}

; The quotient, rounded toward zero.
define i64 @ny.int.div(i64 %a, i64 %b, ptr %at) #0 {
entry:
  call void @ny.int.require_divisible(i64 %a, i64 %b, ptr %at)
  %quotient = sdiv i64 %a, %b
  ret i64 %quotient
}

; The remainder, with the sign of the dividend.
define i64 @ny.int.rem(i64 %a, i64 %b, ptr %at) #0 {
entry:
  call void @ny.int.require_divisible(i64 %a, i64 %b, ptr %at)
  %remainder = srem i64 %a, %b
  ret i64 %remainder
}

; The VM refuses a zero divisor where IEEE would give an infinity.
define double @ny.float.div(double %a, double %b, ptr %at) #0 {
entry:
  %by_zero = fcmp oeq double %b, 0.0
  br i1 %by_zero, label %stop, label %divide
divide:
  %quotient = fdiv double %a, %b
  ret double %quotient
stop:
  call void @ny.fail(ptr @ny.message.zero, ptr %at)
  unreachable
}

; Unlike division, a zero divisor is allowed here, and gives NaN.
define double @ny.float.rem(double %a, double %b) #0 {
entry:
  %remainder = frem double %a, %b
  ret double %remainder
}
