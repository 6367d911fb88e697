; The string operations that Hakorune's compiler fuses and names as externs.
; Each means the `+` and `substring` that it replaced.

define void @ny.fused.append(%ny.value %value) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  call void @ny.text.append(i64 %tag, i64 %bits, i64 0)
  ret void
}

; Writes to `%piece` the header of a substring, as `ny.string.cut` does, checking the bounds' kinds.
define void @ny.fused.cut(ptr %piece, ptr %string, %ny.value %start, %ny.value %end, ptr %at) #0 {
entry:
  %from = call i64 @ny.argument(%ny.value %start, i64 1, ptr @ny.name.substring, ptr %at)
  %to = call i64 @ny.argument(%ny.value %end, i64 1, ptr @ny.name.substring, ptr %at)
  call void @ny.string.cut(ptr %piece, ptr %string, i64 %from, i64 %to)
  ret void
}

; A lasting substring of the scratch buffer.
define i64 @ny.fused.keep(%ny.value %start, %ny.value %end, ptr %at) #1 {
entry:
  %piece = alloca %ny.string
  call void @ny.fused.cut(ptr %piece, ptr @ny.scratch, %ny.value %start, %ny.value %end, ptr %at)
  %length = load i64, ptr %piece
  %bytes = call ptr @ny.string.bytes(ptr %piece)
  %slice = call i64 @ny.string.copy(ptr %bytes, i64 %length)
  ret i64 %slice
}

; `a + b`.
define i64 @ny.fn.nyash.string.concat_hh.2(%ny.value %a, %ny.value %b, ptr %at) #0 {
entry:
  %a_tag = extractvalue %ny.value %a, 0
  %a_bits = extractvalue %ny.value %a, 1
  %b_tag = extractvalue %ny.value %b, 0
  %b_bits = extractvalue %ny.value %b, 1
  %joined = call i64 @ny.text.concat(i64 %a_tag, i64 %a_bits, i64 %b_tag, i64 %b_bits)
  ret i64 %joined
}

; `a + b + c`. Appending to `a` twice keeps loops that grow it linear.
define i64 @ny.fn.nyash.string.concat3_hhh.3(%ny.value %a, %ny.value %b, %ny.value %c, ptr %at) #0 {
entry:
  %pair = call i64 @ny.fn.nyash.string.concat_hh.2(%ny.value %a, %ny.value %b, ptr %at)
  %c_tag = extractvalue %ny.value %c, 0
  %c_bits = extractvalue %ny.value %c, 1
  %joined = call i64 @ny.text.concat(i64 4, i64 %pair, i64 %c_tag, i64 %c_bits)
  ret i64 %joined
}

; `source.substring(0, split) + middle + source.substring(split)`.
define i64 @ny.fn.nyash.string.insert_hsi.3(%ny.value %source, %ny.value %middle, %ny.value %split, ptr %at) #1 {
entry:
  %piece = alloca %ny.string
  %index = call i64 @ny.argument(%ny.value %split, i64 1, ptr @ny.name.substring, ptr %at)
  %text = call i64 @ny.text(%ny.value %source)
  %string = inttoptr i64 %text to ptr
  %length = load i64, ptr %string
  store i64 0, ptr @ny.scratch
  call void @ny.string.cut(ptr %piece, ptr %string, i64 0, i64 %index)
  call void @ny.scratch.string(ptr %piece)
  call void @ny.fused.append(%ny.value %middle)
  call void @ny.string.cut(ptr %piece, ptr %string, i64 %index, i64 %length)
  call void @ny.scratch.string(ptr %piece)
  %joined = call i64 @ny.scratch.keep()
  ret i64 %joined
}

; `source.substring(start, end)`.
define i64 @ny.fn.nyash.string.substring_hii.3(%ny.value %source, %ny.value %start, %ny.value %end, ptr %at) #0 {
entry:
  %from = call i64 @ny.argument(%ny.value %start, i64 1, ptr @ny.name.substring, ptr %at)
  %to = call i64 @ny.argument(%ny.value %end, i64 1, ptr @ny.name.substring, ptr %at)
  %text = call i64 @ny.text(%ny.value %source)
  %string = inttoptr i64 %text to ptr
  %slice = call i64 @ny.string.slice(ptr %string, i64 %from, i64 %to)
  ret i64 %slice
}

; `source.substring(start, end).length()`.
define i64 @ny.fn.nyash.string.substring_len_hii.3(%ny.value %source, %ny.value %start, %ny.value %end, ptr %at) #0 {
entry:
  %piece = alloca %ny.string
  %string = call ptr @ny.text.borrow(%ny.value %source)
  call void @ny.fused.cut(ptr %piece, ptr %string, %ny.value %start, %ny.value %end, ptr %at)
  %length = load i64, ptr %piece
  ret i64 %length
}

; `(a + b).substring(start, end)`.
define i64 @ny.fn.nyash.string.substring_concat_hhii.4(%ny.value %a, %ny.value %b, %ny.value %start, %ny.value %end, ptr %at) #0 {
entry:
  store i64 0, ptr @ny.scratch
  call void @ny.fused.append(%ny.value %a)
  call void @ny.fused.append(%ny.value %b)
  %slice = call i64 @ny.fused.keep(%ny.value %start, %ny.value %end, ptr %at)
  ret i64 %slice
}

; `(a + b + c).substring(start, end)`.
define i64 @ny.fn.nyash.string.substring_concat3_hhhii.5(%ny.value %a, %ny.value %b, %ny.value %c, %ny.value %start, %ny.value %end, ptr %at) #0 {
entry:
  store i64 0, ptr @ny.scratch
  call void @ny.fused.append(%ny.value %a)
  call void @ny.fused.append(%ny.value %b)
  call void @ny.fused.append(%ny.value %c)
  %slice = call i64 @ny.fused.keep(%ny.value %start, %ny.value %end, ptr %at)
  ret i64 %slice
}
