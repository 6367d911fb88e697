; Sorting an array: numbers first, by value, and then everything else, by its text.

@ny.name.sort = private unnamed_addr constant [5 x i8] c"sort\00"

; `qsort` need not be stable, so this sorts the elements' addresses, which break ties, and then
; moves the elements to new storage.
define void @ny.method.sort.0(%ny.value %receiver, ptr %at) #2 {
entry:
  %array = call ptr @ny.receiver(%ny.value %receiver, i64 5, ptr @ny.name.sort, ptr %at)
  %length = load i64, ptr %array
  %is_trivial = icmp ult i64 %length, 2
  br i1 %is_trivial, label %done, label %prepare
prepare:
  %elements_field = getelementptr %ny.array, ptr %array, i64 0, i32 1
  %elements = load ptr, ptr %elements_field
  %order_size = mul i64 %length, 8
  %order = call ptr @ny.reallocate(ptr null, i64 %order_size)
  br label %list
list:
  %old_index = phi i64 [ 0, %prepare ], [ %next_old, %list ]
  %element = getelementptr %ny.value, ptr %elements, i64 %old_index
  %listed = getelementptr ptr, ptr %order, i64 %old_index
  store ptr %element, ptr %listed
  %next_old = add i64 %old_index, 1
  %all_listed = icmp eq i64 %next_old, %length
  br i1 %all_listed, label %sort, label %list
sort:
  call void @qsort(ptr %order, i64 %length, i64 8, ptr @ny.sort.compare)
  %size = mul i64 %length, 16
  %sorted = call ptr @ny.reallocate(ptr null, i64 %size)
  br label %move
move:
  %new_index = phi i64 [ 0, %sort ], [ %next_new, %move ]
  %ranked = getelementptr ptr, ptr %order, i64 %new_index
  %source = load ptr, ptr %ranked
  %target = getelementptr %ny.value, ptr %sorted, i64 %new_index
  call ptr @memcpy(ptr %target, ptr %source, i64 16)
  %next_new = add i64 %new_index, 1
  %all_moved = icmp eq i64 %next_new, %length
  br i1 %all_moved, label %replace, label %move
replace:
  %capacity_field = getelementptr %ny.array, ptr %array, i64 0, i32 2
  store ptr %sorted, ptr %elements_field
  store i64 %length, ptr %capacity_field
  call void @free(ptr %elements)
  call void @free(ptr %order)
  br label %done
done:
  ret void
}

; `qsort`'s comparison of two element addresses. It reads only the low 32 bits of the result.
define i64 @ny.sort.compare(ptr %a_listed, ptr %b_listed) #1 {
entry:
  %a_element = load ptr, ptr %a_listed
  %b_element = load ptr, ptr %b_listed
  %a = call %ny.value @ny.load(ptr %a_element)
  %b = call %ny.value @ny.load(ptr %b_element)
  %order = call i64 @ny.sort.order(%ny.value %a, %ny.value %b)
  %by_value = call i64 @ny.sort.sign(i64 %order, i64 0)
  %a_address = ptrtoint ptr %a_element to i64
  %b_address = ptrtoint ptr %b_element to i64
  %by_place = call i64 @ny.sort.sign(i64 %a_address, i64 %b_address)
  %tied = icmp eq i64 %order, 0
  %result = select i1 %tied, i64 %by_place, i64 %by_value
  ret i64 %result
}

; Negative, zero or positive, in a total order of all values.
define i64 @ny.sort.order(%ny.value %a, %ny.value %b) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %a_is_number = call i1 @ny.sort.is_number(i64 %a_tag, i64 %a_bits)
  %b_is_number = call i1 @ny.sort.is_number(i64 %b_tag, i64 %b_bits)
  %alike = icmp eq i1 %a_is_number, %b_is_number
  br i1 %alike, label %same_group, label %different_groups
different_groups:
  %by_group = select i1 %a_is_number, i64 -1, i64 1
  ret i64 %by_group
same_group:
  br i1 %a_is_number, label %numbers, label %texts
numbers:
  %x = call double @ny.number.as_float(i64 %a_tag, i64 %a_bits)
  %y = call double @ny.number.as_float(i64 %b_tag, i64 %b_bits)
  %less = fcmp olt double %x, %y
  %by_float = select i1 %less, i64 -1, i64 1
  %same_float = fcmp oeq double %x, %y
  br i1 %same_float, label %integers, label %decided
decided:
  ret i64 %by_float
integers:
  ; Large integers that round to one float still differ.
  %truncated = call i64 @llvm.fptosi.sat.i64.f64(double %x)
  %a_is_integer = icmp eq i64 %a_tag, 1
  %b_is_integer = icmp eq i64 %b_tag, 1
  %a_integer = select i1 %a_is_integer, i64 %a_bits, i64 %truncated
  %b_integer = select i1 %b_is_integer, i64 %b_bits, i64 %truncated
  %by_integer = call i64 @ny.sort.sign(i64 %a_integer, i64 %b_integer)
  ret i64 %by_integer
texts:
  %by_text = call i64 @ny.sort.order_texts(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits)
  ret i64 %by_text
}

; Orders two values by their texts, which it writes side by side unless both are strings.
define i64 @ny.sort.order_texts(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits) #2 {
entry:
  %a_text = alloca %ny.string
  %b_text = alloca %ny.string
  %a_string = inttoptr i64 %a_bits to ptr
  %b_string = inttoptr i64 %b_bits to ptr
  %a_is_string = icmp eq i64 %a_tag, 4
  %b_is_string = icmp eq i64 %b_tag, 4
  %are_strings = and i1 %a_is_string, %b_is_string
  br i1 %are_strings, label %compare, label %write
write:
  call void @ny.text.write(i64 %a_tag, i64 %a_bits)
  %middle = load i64, ptr @ny.scratch
  call void @ny.text.append(i64 %b_tag, i64 %b_bits, i64 0)
  %end = load i64, ptr @ny.scratch
  call void @ny.string.cut(ptr %a_text, ptr @ny.scratch, i64 0, i64 %middle)
  call void @ny.string.cut(ptr %b_text, ptr @ny.scratch, i64 %middle, i64 %end)
  br label %compare
compare:
  %a = phi ptr [ %a_string, %entry ], [ %a_text, %write ]
  %b = phi ptr [ %b_string, %entry ], [ %b_text, %write ]
  %order = call i64 @ny.string.order(ptr %a, ptr %b)
  ret i64 %order
}

; NaN has no place among the numbers, so it sorts by its text.
define i1 @ny.sort.is_number(i64 %tag, i64 %bits) #0 {
entry:
  %is_integer = icmp eq i64 %tag, 1
  %is_float = icmp eq i64 %tag, 3
  %number = bitcast i64 %bits to double
  %not_nan = fcmp ord double %number, 0.0
  %is_ordered_float = and i1 %is_float, %not_nan
  %is_number = or i1 %is_integer, %is_ordered_float
  ret i1 %is_number
}

; -1, 0 or 1 as `a` is below, at or above `b`.
define i64 @ny.sort.sign(i64 %a, i64 %b) #0 {
entry:
  %less = icmp slt i64 %a, %b
  %greater = icmp sgt i64 %a, %b
  %zero_or_one = zext i1 %greater to i64
  %sign = select i1 %less, i64 -1, i64 %zero_or_one
  ret i64 %sign
}
