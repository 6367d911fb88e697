; Growable arrays, and the methods that only they have.

@ny.name.push = private unnamed_addr constant [5 x i8] c"push\00"
@ny.name.pop = private unnamed_addr constant [4 x i8] c"pop\00"
@ny.name.insert = private unnamed_addr constant [7 x i8] c"insert\00"
@ny.name.join = private unnamed_addr constant [5 x i8] c"join\00"
@ny.name.reverse = private unnamed_addr constant [8 x i8] c"reverse\00"
@ny.name.slice = private unnamed_addr constant [6 x i8] c"slice\00"

define i64 @ny.array.new() #0 {
entry:
  %array = call ptr @ny.allocate(i64 32)
  %bits = ptrtoint ptr %array to i64
  ret i64 %bits
}

; The address of an element, unchecked.
define ptr @ny.array.element(ptr %array, i64 %index) #0 {
entry:
  %elements_field = getelementptr %ny.array, ptr %array, i64 0, i32 1
  %elements = load ptr, ptr %elements_field, !tbaa !0
  %element = getelementptr %ny.value, ptr %elements, i64 %index
  ret ptr %element
}

; Unsigned, a negative index is out of range too.
define i1 @ny.array.has(ptr %array, i64 %index) #0 {
entry:
  %length = load i64, ptr %array, !tbaa !0
  %in_range = icmp ult i64 %index, %length
  ret i1 %in_range
}

; An element, or null out of range.
define %ny.value @ny.array.get(ptr %array, i64 %index) #0 {
entry:
  %in_range = call i1 @ny.array.has(ptr %array, i64 %index)
  br i1 %in_range, label %inside, label %outside
inside:
  %element = call ptr @ny.array.element(ptr %array, i64 %index)
  %value = call %ny.value @ny.load(ptr %element)
  ret %ny.value %value
outside:
  ret %ny.value zeroinitializer
}

; As in the VM, an index equal to the length appends, and any other out of range does nothing.
define void @ny.array.set(ptr %array, i64 %index, %ny.value %value) #0 {
entry:
  %length = load i64, ptr %array, !tbaa !0
  %in_range = icmp ult i64 %index, %length
  br i1 %in_range, label %write, label %outside
outside:
  %is_end = icmp eq i64 %index, %length
  br i1 %is_end, label %extend, label %done
extend:
  call void @ny.array.extend(ptr %array)
  br label %write
write:
  %element = call ptr @ny.array.element(ptr %array, i64 %index)
  call void @ny.store(ptr %element, %ny.value %value)
  br label %done
done:
  ret void
}

define void @ny.array.push(ptr %array, %ny.value %value) #0 {
entry:
  %length = load i64, ptr %array, !tbaa !0
  %capacity_field = getelementptr %ny.array, ptr %array, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field, !tbaa !0
  %is_full = icmp eq i64 %length, %capacity
  br i1 %is_full, label %grow, label %write
grow:
  call void @ny.array.extend(ptr %array)
  br label %write
write:
  %longer = add i64 %length, 1
  store i64 %longer, ptr %array, !tbaa !0
  %element = call ptr @ny.array.element(ptr %array, i64 %length)
  call void @ny.store(ptr %element, %ny.value %value)
  ret void
}

; Adds one element for the caller to fill, doubling the storage when it is full.
define void @ny.array.extend(ptr %array) #2 {
entry:
  %length = load i64, ptr %array
  %longer = add i64 %length, 1
  store i64 %longer, ptr %array
  %capacity_field = getelementptr %ny.array, ptr %array, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field
  %is_full = icmp eq i64 %length, %capacity
  br i1 %is_full, label %grow, label %done
grow:
  %doubled = shl i64 %capacity, 1
  %new_capacity = add i64 %doubled, 4
  %size = mul i64 %new_capacity, 16
  %elements_field = getelementptr %ny.array, ptr %array, i64 0, i32 1
  %elements = load ptr, ptr %elements_field
  %moved = call ptr @ny.reallocate(ptr %elements, i64 %size)
  store ptr %moved, ptr %elements_field
  store i64 %new_capacity, ptr %capacity_field
  br label %done
done:
  ret void
}

; Takes out an element and closes the gap. Null out of range.
define %ny.value @ny.array.remove(ptr %array, i64 %index) #1 {
entry:
  %length = load i64, ptr %array
  %in_range = icmp ult i64 %index, %length
  br i1 %in_range, label %inside, label %outside
inside:
  %element = call ptr @ny.array.element(ptr %array, i64 %index)
  %value = call %ny.value @ny.load(ptr %element)
  %shorter = sub i64 %length, 1
  %following = getelementptr %ny.value, ptr %element, i64 1
  %count = sub i64 %shorter, %index
  %size = mul i64 %count, 16
  call ptr @memmove(ptr %element, ptr %following, i64 %size)
  store i64 %shorter, ptr %array
  ret %ny.value %value
outside:
  ret %ny.value zeroinitializer
}

; The first element of the needle's kind that equals it, or -1. Here 1 does not find 1.0.
define i64 @ny.array.find(ptr %array, %ny.value %needle) #1 {
entry:
  %length = load i64, ptr %array
  %needle_tag = extractvalue %ny.value %needle, 0
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %check_kind ], [ %next, %compare ]
  %next = add i64 %index, 1
  %finished = icmp eq i64 %index, %length
  br i1 %finished, label %absent, label %check_kind
check_kind:
  %element = call ptr @ny.array.element(ptr %array, i64 %index)
  %value = call %ny.value @ny.load(ptr %element)
  %tag = extractvalue %ny.value %value, 0
  %same_kind = icmp eq i64 %tag, %needle_tag
  br i1 %same_kind, label %compare, label %loop
compare:
  %equal = call i1 @ny.equal(%ny.value %value, %ny.value %needle)
  br i1 %equal, label %found, label %loop
found:
  ret i64 %index
absent:
  ret i64 -1
}

define void @ny.method.push.1(%ny.value %receiver, %ny.value %value, ptr %at) #0 {
entry:
  %array = call ptr @ny.receiver(%ny.value %receiver, i64 5, ptr @ny.name.push, ptr %at)
  call void @ny.array.push(ptr %array, %ny.value %value)
  ret void
}

; Takes out the last element. Null if there is none.
define %ny.value @ny.method.pop.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %array = call ptr @ny.receiver(%ny.value %receiver, i64 5, ptr @ny.name.pop, ptr %at)
  %length = load i64, ptr %array, !tbaa !0
  %last = sub i64 %length, 1
  %value = call %ny.value @ny.array.get(ptr %array, i64 %last)
  %shorter = call i64 @llvm.smax.i64(i64 %last, i64 0)
  store i64 %shorter, ptr %array, !tbaa !0
  ret %ny.value %value
}

; As in the VM, an index outside 0..=length does nothing.
define void @ny.method.insert.2(%ny.value %receiver, %ny.value %position, %ny.value %value, ptr %at) #1 {
entry:
  %array = call ptr @ny.receiver(%ny.value %receiver, i64 5, ptr @ny.name.insert, ptr %at)
  %index = call i64 @ny.argument(%ny.value %position, i64 1, ptr @ny.name.insert, ptr %at)
  %length = load i64, ptr %array
  %in_range = icmp ule i64 %index, %length
  br i1 %in_range, label %open_gap, label %done
open_gap:
  call void @ny.array.extend(ptr %array)
  %element = call ptr @ny.array.element(ptr %array, i64 %index)
  %following = getelementptr %ny.value, ptr %element, i64 1
  %count = sub i64 %length, %index
  %size = mul i64 %count, 16
  call ptr @memmove(ptr %following, ptr %element, i64 %size)
  call void @ny.store(ptr %element, %ny.value %value)
  br label %done
done:
  ret void
}

; The texts of the elements, with a string between them.
define i64 @ny.method.join.1(%ny.value %receiver, %ny.value %separator, ptr %at) #2 {
entry:
  %array = call ptr @ny.receiver(%ny.value %receiver, i64 5, ptr @ny.name.join, ptr %at)
  %string_bits = call i64 @ny.argument(%ny.value %separator, i64 4, ptr @ny.name.join, ptr %at)
  %string = inttoptr i64 %string_bits to ptr
  %length = load i64, ptr %string
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  store i64 0, ptr @ny.scratch
  call void @ny.text.elements(ptr %array, ptr %bytes, i64 %length, i64 0)
  %joined = call i64 @ny.scratch.keep()
  ret i64 %joined
}

; In place.
define void @ny.method.reverse.0(%ny.value %receiver, ptr %at) #1 {
entry:
  %array = call ptr @ny.receiver(%ny.value %receiver, i64 5, ptr @ny.name.reverse, ptr %at)
  %length = load i64, ptr %array
  %last = sub i64 %length, 1
  br label %loop
loop:
  %low = phi i64 [ 0, %entry ], [ %next, %swap ]
  %high = sub i64 %last, %low
  %apart = icmp slt i64 %low, %high
  br i1 %apart, label %swap, label %done
swap:
  %low_element = call ptr @ny.array.element(ptr %array, i64 %low)
  %high_element = call ptr @ny.array.element(ptr %array, i64 %high)
  %low_value = call %ny.value @ny.load(ptr %low_element)
  %high_value = call %ny.value @ny.load(ptr %high_element)
  call void @ny.store(ptr %low_element, %ny.value %high_value)
  call void @ny.store(ptr %high_element, %ny.value %low_value)
  %next = add i64 %low, 1
  br label %loop
done:
  ret void
}

; A new array of the elements from `start` up to `end`. A negative `end` means the length.
define i64 @ny.method.slice.2(%ny.value %receiver, %ny.value %start, %ny.value %end, ptr %at) #2 {
entry:
  %array = call ptr @ny.receiver(%ny.value %receiver, i64 5, ptr @ny.name.slice, ptr %at)
  %raw_start = call i64 @ny.argument(%ny.value %start, i64 1, ptr @ny.name.slice, ptr %at)
  %raw_end = call i64 @ny.argument(%ny.value %end, i64 1, ptr @ny.name.slice, ptr %at)
  %length = load i64, ptr %array
  %from = call i64 @llvm.smax.i64(i64 %raw_start, i64 0)
  %end_inside = icmp ult i64 %raw_end, %length
  %to = select i1 %end_inside, i64 %raw_end, i64 %length
  %slice_bits = call i64 @ny.array.new()
  %slice = inttoptr i64 %slice_bits to ptr
  br label %loop
loop:
  %index = phi i64 [ %from, %entry ], [ %next, %copy ]
  %remains = icmp slt i64 %index, %to
  br i1 %remains, label %copy, label %done
copy:
  %value = call %ny.value @ny.array.get(ptr %array, i64 %index)
  call void @ny.array.push(ptr %slice, %ny.value %value)
  %next = add i64 %index, 1
  br label %loop
done:
  ret i64 %slice_bits
}
