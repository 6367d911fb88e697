; Integers of a declared width, whose operations stop instead of wrapping.
; The type is given by its range, `%min` to `%max` inclusive, and its width in bits.

@ny.message.exact_kind = private unnamed_addr constant [41 x i8] c"exact arithmetic expects integer, got %s\00"
@ny.message.exact_operand = private unnamed_addr constant [36 x i8] c"operand %lld is outside %lld..=%lld\00"
@ny.message.exact_result = private unnamed_addr constant [30 x i8] c"result is outside %lld..=%lld\00"
@ny.message.exact_count = private unnamed_addr constant [40 x i8] c"shift count %lld is outside %lld..=%lld\00"

; An integer within the range. `%format` words the complaint about one outside it.
define i64 @ny.exact.within(%ny.value %value, i64 %min, i64 %max, ptr %format, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %number = extractvalue %ny.value %value, 1
  %is_integer = icmp eq i64 %tag, 1
  br i1 %is_integer, label %check_range, label %wrong_kind
check_range:
  %too_low = icmp slt i64 %number, %min
  %too_high = icmp sgt i64 %number, %max
  %outside = or i1 %too_low, %too_high
  br i1 %outside, label %out_of_range, label %done
done:
  ret i64 %number
wrong_kind:
  call void @ny.fail.kind(ptr @ny.message.exact_kind, i64 %tag, ptr %at)
  unreachable
out_of_range:
  call void @ny.fail.numbers(ptr %format, i64 %number, i64 %min, i64 %max, ptr %at)
  unreachable
}

; An operand that the type can hold.
define i64 @ny.exact.operand(%ny.value %value, i64 %min, i64 %max, ptr %at) #0 {
entry:
  %number = call i64 @ny.exact.within(%ny.value %value, i64 %min, i64 %max, ptr @ny.message.exact_operand, ptr %at)
  ret i64 %number
}

; A shift count below the width.
define i64 @ny.exact.count(%ny.value %value, i64 %width, ptr %at) #0 {
entry:
  %max = sub i64 %width, 1
  %count = call i64 @ny.exact.within(%ny.value %value, i64 0, i64 %max, ptr @ny.message.exact_count, ptr %at)
  ret i64 %count
}

; A result that the type can hold. One that wrapped around 64 bits fits no type.
define i64 @ny.exact.result(i64 %number, i1 %wrapped, i64 %min, i64 %max, ptr %at) #0 {
entry:
  %too_low = icmp slt i64 %number, %min
  %too_high = icmp sgt i64 %number, %max
  %outside = or i1 %too_low, %too_high
  %overflows = or i1 %outside, %wrapped
  br i1 %overflows, label %stop, label %done
done:
  ret i64 %number
stop:
  call void @ny.fail.numbers(ptr @ny.message.exact_result, i64 %min, i64 %max, i64 0, ptr %at)
  unreachable
}

; `a + b`.
define i64 @ny.exact.add(%ny.value %a, %ny.value %b, i64 %min, i64 %max, i64 %width, ptr %at) #0 {
entry:
  %x = call i64 @ny.exact.operand(%ny.value %a, i64 %min, i64 %max, ptr %at)
  %y = call i64 @ny.exact.operand(%ny.value %b, i64 %min, i64 %max, ptr %at)
  %checked = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %x, i64 %y)
  %sum = extractvalue { i64, i1 } %checked, 0
  %wrapped = extractvalue { i64, i1 } %checked, 1
  %result = call i64 @ny.exact.result(i64 %sum, i1 %wrapped, i64 %min, i64 %max, ptr %at)
  ret i64 %result
}

; `a - b`.
define i64 @ny.exact.sub(%ny.value %a, %ny.value %b, i64 %min, i64 %max, i64 %width, ptr %at) #0 {
entry:
  %x = call i64 @ny.exact.operand(%ny.value %a, i64 %min, i64 %max, ptr %at)
  %y = call i64 @ny.exact.operand(%ny.value %b, i64 %min, i64 %max, ptr %at)
  %checked = call { i64, i1 } @llvm.ssub.with.overflow.i64(i64 %x, i64 %y)
  %difference = extractvalue { i64, i1 } %checked, 0
  %wrapped = extractvalue { i64, i1 } %checked, 1
  %result = call i64 @ny.exact.result(i64 %difference, i1 %wrapped, i64 %min, i64 %max, ptr %at)
  ret i64 %result
}

; `a * b`.
define i64 @ny.exact.mul(%ny.value %a, %ny.value %b, i64 %min, i64 %max, i64 %width, ptr %at) #0 {
entry:
  %x = call i64 @ny.exact.operand(%ny.value %a, i64 %min, i64 %max, ptr %at)
  %y = call i64 @ny.exact.operand(%ny.value %b, i64 %min, i64 %max, ptr %at)
  %checked = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %x, i64 %y)
  %product = extractvalue { i64, i1 } %checked, 0
  %wrapped = extractvalue { i64, i1 } %checked, 1
  %result = call i64 @ny.exact.result(i64 %product, i1 %wrapped, i64 %min, i64 %max, ptr %at)
  ret i64 %result
}

; `a << b`. It wrapped if shifting back does not restore the operand.
define i64 @ny.exact.shl(%ny.value %a, %ny.value %b, i64 %min, i64 %max, i64 %width, ptr %at) #0 {
entry:
  %x = call i64 @ny.exact.operand(%ny.value %a, i64 %min, i64 %max, ptr %at)
  %count = call i64 @ny.exact.count(%ny.value %b, i64 %width, ptr %at)
  %shifted = shl i64 %x, %count
  %restored = ashr i64 %shifted, %count
  %wrapped = icmp ne i64 %restored, %x
  %result = call i64 @ny.exact.result(i64 %shifted, i1 %wrapped, i64 %min, i64 %max, ptr %at)
  ret i64 %result
}

; `a >> b`, which cannot leave the range.
define i64 @ny.exact.shr(%ny.value %a, %ny.value %b, i64 %min, i64 %max, i64 %width, ptr %at) #0 {
entry:
  %x = call i64 @ny.exact.operand(%ny.value %a, i64 %min, i64 %max, ptr %at)
  %count = call i64 @ny.exact.count(%ny.value %b, i64 %width, ptr %at)
  %shifted = ashr i64 %x, %count
  ret i64 %shifted
}
