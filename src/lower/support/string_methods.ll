; The methods that only strings have. An argument that stands for text may be of any kind.

@ny.name.lastIndexOf = private unnamed_addr constant [12 x i8] c"lastIndexOf\00"
@ny.name.substring = private unnamed_addr constant [10 x i8] c"substring\00"
@ny.name.charCodeAt = private unnamed_addr constant [11 x i8] c"charCodeAt\00"
@ny.name.startsWith = private unnamed_addr constant [11 x i8] c"startsWith\00"
@ny.name.endsWith = private unnamed_addr constant [9 x i8] c"endsWith\00"
@ny.name.concat = private unnamed_addr constant [7 x i8] c"concat\00"
@ny.name.replace = private unnamed_addr constant [8 x i8] c"replace\00"
@ny.name.trim = private unnamed_addr constant [5 x i8] c"trim\00"
@ny.name.toUpper = private unnamed_addr constant [8 x i8] c"toUpper\00"
@ny.name.toLower = private unnamed_addr constant [8 x i8] c"toLower\00"
@ny.name.split = private unnamed_addr constant [6 x i8] c"split\00"

; The first match at or after `from`.
define i64 @ny.method.indexOf.2(%ny.value %receiver, %ny.value %needle, %ny.value %from, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.indexOf, ptr %at)
  %index = call i64 @ny.argument(%ny.value %from, i64 1, ptr @ny.name.indexOf, ptr %at)
  %text = call ptr @ny.text.borrow(%ny.value %needle)
  %start = call i64 @llvm.smax.i64(i64 %index, i64 0)
  %match = call i64 @ny.string.find(ptr %string, ptr %text, i64 %start)
  ret i64 %match
}

; The last match.
define i64 @ny.method.lastIndexOf.1(%ny.value %receiver, %ny.value %needle, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.lastIndexOf, ptr %at)
  %text = call ptr @ny.text.borrow(%ny.value %needle)
  %length = load i64, ptr %string, !tbaa !0
  %match = call i64 @ny.string.find_last(ptr %string, ptr %text, i64 %length)
  ret i64 %match
}

; The last match that starts at or before `from`.
define i64 @ny.method.lastIndexOf.2(%ny.value %receiver, %ny.value %needle, %ny.value %from, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.lastIndexOf, ptr %at)
  %index = call i64 @ny.argument(%ny.value %from, i64 1, ptr @ny.name.lastIndexOf, ptr %at)
  %text = call ptr @ny.text.borrow(%ny.value %needle)
  %match = call i64 @ny.string.find_last(ptr %string, ptr %text, i64 %index)
  ret i64 %match
}

; `s.indexOf(s, x)`. It is meant as written only on a string, with an integer `x`; otherwise the
; compiler repeated the receiver.
define i64 @ny.method.indexOfAfterRepeat.1(%ny.value %receiver, %ny.value %argument, ptr %at) #0 {
entry:
  %receiver_tag = extractvalue %ny.value %receiver, 0
  %argument_tag = extractvalue %ny.value %argument, 0
  %is_string = icmp eq i64 %receiver_tag, 4
  %is_index = icmp eq i64 %argument_tag, 1
  %is_meant = and i1 %is_string, %is_index
  br i1 %is_meant, label %as_written, label %repeated
as_written:
  %itself = call i64 @ny.method.indexOf.2(%ny.value %receiver, %ny.value %receiver, %ny.value %argument, ptr %at)
  ret i64 %itself
repeated:
  %match = call i64 @ny.method.indexOf.1(%ny.value %receiver, %ny.value %argument, ptr %at)
  ret i64 %match
}

; `s.lastIndexOf(s, x)`, likewise.
define i64 @ny.method.lastIndexOfAfterRepeat.1(%ny.value %receiver, %ny.value %argument, ptr %at) #0 {
entry:
  %argument_tag = extractvalue %ny.value %argument, 0
  %is_index = icmp eq i64 %argument_tag, 1
  br i1 %is_index, label %as_written, label %repeated
as_written:
  %itself = call i64 @ny.method.lastIndexOf.2(%ny.value %receiver, %ny.value %receiver, %ny.value %argument, ptr %at)
  ret i64 %itself
repeated:
  %match = call i64 @ny.method.lastIndexOf.1(%ny.value %receiver, %ny.value %argument, ptr %at)
  ret i64 %match
}

; From `start` to the end.
define i64 @ny.method.substring.1(%ny.value %receiver, %ny.value %start, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.substring, ptr %at)
  %from = call i64 @ny.argument(%ny.value %start, i64 1, ptr @ny.name.substring, ptr %at)
  %length = load i64, ptr %string, !tbaa !0
  %slice = call i64 @ny.string.slice.general(ptr %string, i64 %from, i64 %length)
  ret i64 %slice
}

; From `start` up to, but without, `end`.
define i64 @ny.method.substring.2(%ny.value %receiver, %ny.value %start, %ny.value %end, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.substring, ptr %at)
  %from = call i64 @ny.argument(%ny.value %start, i64 1, ptr @ny.name.substring, ptr %at)
  %to = call i64 @ny.argument(%ny.value %end, i64 1, ptr @ny.name.substring, ptr %at)
  %slice = call i64 @ny.string.slice(ptr %string, i64 %from, i64 %to)
  ret i64 %slice
}

; One byte, or -1 outside the string.
define i64 @ny.method.charCodeAt.1(%ny.value %receiver, %ny.value %position, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.charCodeAt, ptr %at)
  %index = call i64 @ny.argument(%ny.value %position, i64 1, ptr @ny.name.charCodeAt, ptr %at)
  %length = load i64, ptr %string, !tbaa !0
  %is_inside = icmp ult i64 %index, %length
  br i1 %is_inside, label %inside, label %outside
inside:
  %bytes = call ptr @ny.string.bytes(ptr %string)
  %address = getelementptr i8, ptr %bytes, i64 %index
  %byte = load i8, ptr %address
  %code = zext i8 %byte to i64
  ret i64 %code
outside:
  ret i64 -1
}

define i64 @ny.method.startsWith.1(%ny.value %receiver, %ny.value %prefix, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.startsWith, ptr %at)
  %text = call ptr @ny.text.borrow(%ny.value %prefix)
  %matches = call i1 @ny.string.matches_at(ptr %string, ptr %text, i64 0)
  %result = zext i1 %matches to i64
  ret i64 %result
}

define i64 @ny.method.endsWith.1(%ny.value %receiver, %ny.value %suffix, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.endsWith, ptr %at)
  %text = call ptr @ny.text.borrow(%ny.value %suffix)
  %length = load i64, ptr %string, !tbaa !0
  %suffix_length = load i64, ptr %text, !tbaa !0
  %index = sub i64 %length, %suffix_length
  %matches = call i1 @ny.string.matches_at(ptr %string, ptr %text, i64 %index)
  %result = zext i1 %matches to i64
  ret i64 %result
}

; As `+`, except that null is allowed.
define i64 @ny.method.concat.1(%ny.value %receiver, %ny.value %suffix, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.concat, ptr %at)
  %string_bits = ptrtoint ptr %string to i64
  %tag = extractvalue %ny.value %suffix, 0
  %bits = extractvalue %ny.value %suffix, 1
  %joined = call i64 @ny.text.concat(i64 4, i64 %string_bits, i64 %tag, i64 %bits)
  ret i64 %joined
}

; Replaces every match. The result is built in the scratch buffer, so the arguments cannot borrow it.
define i64 @ny.method.replace.2(%ny.value %receiver, %ny.value %old, %ny.value %new, ptr %at) #2 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.replace, ptr %at)
  %needle_bits = call i64 @ny.text(%ny.value %old)
  %replacement_bits = call i64 @ny.text(%ny.value %new)
  %needle = inttoptr i64 %needle_bits to ptr
  %replacement = inttoptr i64 %replacement_bits to ptr
  store i64 0, ptr @ny.scratch
  %length = load i64, ptr %string
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %needle_length = load i64, ptr %needle
  ; An empty needle would match at one place for ever.
  %stride = call i64 @llvm.smax.i64(i64 %needle_length, i64 1)
  br label %next_piece
next_piece:
  %start = phi i64 [ 0, %entry ], [ %after_match, %matched ]
  %from = phi i64 [ 0, %entry ], [ %next_from, %matched ]
  %match = call i64 @ny.string.find(ptr %string, ptr %needle, i64 %from)
  %is_last = icmp slt i64 %match, 0
  %end = select i1 %is_last, i64 %length, i64 %match
  %first = getelementptr i8, ptr %bytes, i64 %start
  %count = sub i64 %end, %start
  call void @ny.scratch.append(ptr %first, i64 %count)
  br i1 %is_last, label %done, label %matched
matched:
  call void @ny.scratch.string(ptr %replacement)
  %after_match = add i64 %match, %needle_length
  %next_from = add i64 %match, %stride
  br label %next_piece
done:
  %replaced = call i64 @ny.scratch.keep()
  ret i64 %replaced
}

; The pieces between matches, empty ones included.
define i64 @ny.method.split.1(%ny.value %receiver, %ny.value %separator, ptr %at) #2 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.split, ptr %at)
  %needle = call ptr @ny.text.borrow(%ny.value %separator)
  %pieces = call i64 @ny.array.new()
  %array = inttoptr i64 %pieces to ptr
  %length = load i64, ptr %string
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %needle_length = load i64, ptr %needle
  ; An empty needle would match at one place for ever.
  %stride = call i64 @llvm.smax.i64(i64 %needle_length, i64 1)
  br label %next_piece
next_piece:
  %start = phi i64 [ 0, %entry ], [ %after_match, %matched ]
  %from = phi i64 [ 0, %entry ], [ %next_from, %matched ]
  %match = call i64 @ny.string.find(ptr %string, ptr %needle, i64 %from)
  %is_last = icmp slt i64 %match, 0
  %end = select i1 %is_last, i64 %length, i64 %match
  %first = getelementptr i8, ptr %bytes, i64 %start
  %count = sub i64 %end, %start
  %piece_bits = call i64 @ny.string.share(ptr %first, i64 %count)
  %piece = insertvalue %ny.value { i64 4, i64 0 }, i64 %piece_bits, 1
  call void @ny.array.push(ptr %array, %ny.value %piece)
  br i1 %is_last, label %done, label %matched
matched:
  %after_match = add i64 %match, %needle_length
  %next_from = add i64 %match, %stride
  br label %next_piece
done:
  ret i64 %pieces
}

define i64 @ny.method.trim.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.trim, ptr %at)
  %trimmed = call i64 @ny.string.trim(ptr %string)
  ret i64 %trimmed
}

define i64 @ny.method.toUpper.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.toUpper, ptr %at)
  store i64 0, ptr @ny.scratch
  call void @ny.unicode.each(ptr %string, ptr @ny.unicode.append_upper, ptr %at)
  %upper = call i64 @ny.scratch.keep()
  ret i64 %upper
}

define i64 @ny.method.toLower.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %string = call ptr @ny.receiver(%ny.value %receiver, i64 4, ptr @ny.name.toLower, ptr %at)
  store i64 0, ptr @ny.scratch
  call void @ny.unicode.each(ptr %string, ptr @ny.unicode.append_lower, ptr %at)
  %lower = call i64 @ny.scratch.keep()
  ret i64 %lower
}
