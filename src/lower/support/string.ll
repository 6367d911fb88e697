; Making, joining, cutting and comparing strings. Lengths and indexes are in bytes.

@ny.string.no_bytes = private unnamed_addr constant [1 x i8] zeroinitializer
@ny.string.empty = private constant %ny.string { i64 0, ptr @ny.string.no_bytes, i64 0 }

; A header and a byte for each string of one byte, so that scanning a text allocates nothing.
; It starts as zeros, which cost nothing to parse, emit or load.
@ny.string.singles = private global [256 x { %ny.string, i8 }] zeroinitializer

define ptr @ny.string.bytes(ptr %string) #0 {
entry:
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field, !tbaa !0
  ret ptr %bytes
}

; The string of the one byte at `%source`. Filling its row again is cheaper than testing it.
define i64 @ny.string.single(ptr %source) #0 {
entry:
  %byte = load i8, ptr %source
  %row = zext i8 %byte to i64
  %string = getelementptr { %ny.string, i8 }, ptr @ny.string.singles, i64 %row
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = getelementptr { %ny.string, i8 }, ptr %string, i64 0, i32 1
  store i8 %byte, ptr %bytes
  store i64 1, ptr %string, !tbaa !0
  store ptr %bytes, ptr %bytes_field, !tbaa !0
  %bits = ptrtoint ptr %string to i64
  ret i64 %bits
}

; A string over bytes that will never change or be freed.
define i64 @ny.string.share(ptr %bytes, i64 %length) #2 {
entry:
  switch i64 %length, label %longer [
    i64 0, label %empty
    i64 1, label %single
  ]
empty:
  ret i64 ptrtoint (ptr @ny.string.empty to i64)
single:
  %from_table = call i64 @ny.string.single(ptr %bytes)
  ret i64 %from_table
longer:
  %string = call ptr @ny.reallocate(ptr null, i64 24)
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %spare_field = getelementptr %ny.string, ptr %string, i64 0, i32 2
  store i64 %length, ptr %string
  store ptr %bytes, ptr %bytes_field
  store i64 0, ptr %spare_field
  %bits = ptrtoint ptr %string to i64
  ret i64 %bits
}

; A string with its own copy of the bytes.
define i64 @ny.string.copy(ptr %bytes, i64 %length) #2 {
entry:
  %is_static = icmp ult i64 %length, 2
  br i1 %is_static, label %static, label %longer
static:
  %from_table = call i64 @ny.string.share(ptr %bytes, i64 %length)
  ret i64 %from_table
longer:
  %copy = call i64 @ny.string.append(ptr @ny.string.empty, ptr %bytes, i64 %length)
  ret i64 %copy
}

; A new string: `%left`, then `%count` more bytes. The count must not be 0.
;
; If `%left` has room the bytes go there, unseen by `%left` itself, and the result takes over what
; remains. A long string that moves gets half again as room, so `s = s + x` is amortised linear.
define i64 @ny.string.append(ptr %left, ptr %more, i64 %count) #2 {
entry:
  %left_length = load i64, ptr %left
  %left_bytes_field = getelementptr %ny.string, ptr %left, i64 0, i32 1
  %left_bytes = load ptr, ptr %left_bytes_field
  %left_spare_field = getelementptr %ny.string, ptr %left, i64 0, i32 2
  %left_spare = load i64, ptr %left_spare_field
  %length = add i64 %left_length, %count
  %fits = icmp uge i64 %left_spare, %count
  br i1 %fits, label %in_place, label %move
in_place:
  store i64 0, ptr %left_spare_field
  %remaining = sub i64 %left_spare, %count
  %header = call ptr @ny.reallocate(ptr null, i64 24)
  br label %finish
move:
  %is_long = icmp uge i64 %left_length, 32
  %half = lshr i64 %length, 1
  %room = select i1 %is_long, i64 %half, i64 0
  %capacity = add i64 %length, %room
  %size = add i64 %capacity, 24
  %block = call ptr @ny.reallocate(ptr null, i64 %size)
  %after_header = getelementptr %ny.string, ptr %block, i64 1
  call ptr @memcpy(ptr %after_header, ptr %left_bytes, i64 %left_length)
  br label %finish
finish:
  %string = phi ptr [ %header, %in_place ], [ %block, %move ]
  %bytes = phi ptr [ %left_bytes, %in_place ], [ %after_header, %move ]
  %spare = phi i64 [ %remaining, %in_place ], [ %room, %move ]
  %tail = getelementptr i8, ptr %bytes, i64 %left_length
  call ptr @memcpy(ptr %tail, ptr %more, i64 %count)
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %spare_field = getelementptr %ny.string, ptr %string, i64 0, i32 2
  store i64 %length, ptr %string
  store ptr %bytes, ptr %bytes_field
  store i64 %spare, ptr %spare_field
  %bits = ptrtoint ptr %string to i64
  ret i64 %bits
}

; `a + b`. When one side is empty the other is the result.
define i64 @ny.string.concat(i64 %a_bits, i64 %b_bits) #2 {
entry:
  %a = inttoptr i64 %a_bits to ptr
  %b = inttoptr i64 %b_bits to ptr
  %a_length = load i64, ptr %a
  %b_length = load i64, ptr %b
  %a_is_empty = icmp eq i64 %a_length, 0
  %b_is_empty = icmp eq i64 %b_length, 0
  %trivial = or i1 %a_is_empty, %b_is_empty
  br i1 %trivial, label %reuse, label %join
reuse:
  %other = select i1 %a_is_empty, i64 %b_bits, i64 %a_bits
  ret i64 %other
join:
  %b_bytes_field = getelementptr %ny.string, ptr %b, i64 0, i32 1
  %b_bytes = load ptr, ptr %b_bytes_field
  %joined = call i64 @ny.string.append(ptr %a, ptr %b_bytes, i64 %b_length)
  ret i64 %joined
}

; `a == b`. Against a literal, the optimiser turns a short `memcmp` into plain loads.
define i1 @ny.string.equal(i64 %a_bits, i64 %b_bits) #0 {
entry:
  %a = inttoptr i64 %a_bits to ptr
  %b = inttoptr i64 %b_bits to ptr
  %a_length = load i64, ptr %a, !tbaa !0
  %b_length = load i64, ptr %b, !tbaa !0
  %same_length = icmp eq i64 %a_length, %b_length
  br i1 %same_length, label %compare, label %unequal
compare:
  %a_bytes = call ptr @ny.string.bytes(ptr %a)
  %b_bytes = call ptr @ny.string.bytes(ptr %b)
  %difference = call i32 @memcmp(ptr %a_bytes, ptr %b_bytes, i64 %b_length)
  %equal = icmp eq i32 %difference, 0
  ret i1 %equal
unequal:
  ret i1 false
}

; Negative, zero or positive, by bytes. A prefix comes before the longer string.
define i64 @ny.string.order(ptr %a, ptr %b) #0 {
entry:
  %a_length = load i64, ptr %a, !tbaa !0
  %b_length = load i64, ptr %b, !tbaa !0
  %a_bytes = call ptr @ny.string.bytes(ptr %a)
  %b_bytes = call ptr @ny.string.bytes(ptr %b)
  %common = call i64 @llvm.smin.i64(i64 %a_length, i64 %b_length)
  %difference = call i32 @memcmp(ptr %a_bytes, ptr %b_bytes, i64 %common)
  %by_bytes = sext i32 %difference to i64
  %by_length = sub i64 %a_length, %b_length
  %tied = icmp eq i32 %difference, 0
  %order = select i1 %tied, i64 %by_length, i64 %by_bytes
  ret i64 %order
}

; An index forced into 0..=length.
define i64 @ny.clamp(i64 %index, i64 %length) #0 {
entry:
  %not_negative = call i64 @llvm.smax.i64(i64 %index, i64 0)
  %clamped = call i64 @llvm.smin.i64(i64 %not_negative, i64 %length)
  ret i64 %clamped
}

; Whether an index in 0..=length lies between characters.
define i1 @ny.string.is_boundary(ptr %string, i64 %index) #0 {
entry:
  %length = load i64, ptr %string, !tbaa !0
  %is_end = icmp eq i64 %index, %length
  br i1 %is_end, label %end, label %inside
end:
  ret i1 true
inside:
  %bytes = call ptr @ny.string.bytes(ptr %string)
  %address = getelementptr i8, ptr %bytes, i64 %index
  %byte = load i8, ptr %address
  ; Continuation bytes, 0x80 to 0xBF, are the lowest when signed.
  %starts_character = icmp sge i8 %byte, -64
  ret i1 %starts_character
}

; Writes to `%piece` the header of the bytes from `%start` to `%end`, both clamped.
; As in the VM, the piece is empty if the bounds are reversed or cut a character.
define void @ny.string.cut(ptr %piece, ptr %string, i64 %start, i64 %end) #2 {
entry:
  %length = load i64, ptr %string
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %from = call i64 @ny.clamp(i64 %start, i64 %length)
  %to = call i64 @ny.clamp(i64 %end, i64 %length)
  %clean_start = call i1 @ny.string.is_boundary(ptr %string, i64 %from)
  %clean_end = call i1 @ny.string.is_boundary(ptr %string, i64 %to)
  %clean = and i1 %clean_start, %clean_end
  %forward = icmp slt i64 %from, %to
  %valid = and i1 %clean, %forward
  %distance = sub i64 %to, %from
  %count = select i1 %valid, i64 %distance, i64 0
  %first = getelementptr i8, ptr %bytes, i64 %from
  %piece_bytes_field = getelementptr %ny.string, ptr %piece, i64 0, i32 1
  store i64 %count, ptr %piece
  store ptr %first, ptr %piece_bytes_field
  ret void
}

; A substring, sharing the bytes. The fast path is one ASCII character.
define i64 @ny.string.slice(ptr %string, i64 %start, i64 %end) #0 {
entry:
  %length = load i64, ptr %string, !tbaa !0
  %count = sub i64 %end, %start
  %is_single = icmp eq i64 %count, 1
  %is_inside = icmp ult i64 %start, %length
  %is_one_byte = and i1 %is_single, %is_inside
  br i1 %is_one_byte, label %one_byte, label %general
one_byte:
  %bytes = call ptr @ny.string.bytes(ptr %string)
  %address = getelementptr i8, ptr %bytes, i64 %start
  %byte = load i8, ptr %address
  %is_ascii = icmp sge i8 %byte, 0
  br i1 %is_ascii, label %ascii, label %general
ascii:
  %character = call i64 @ny.string.single(ptr %address)
  ret i64 %character
general:
  %slice = call i64 @ny.string.slice.general(ptr %string, i64 %start, i64 %end)
  ret i64 %slice
}

define i64 @ny.string.slice.general(ptr %string, i64 %start, i64 %end) #2 {
entry:
  %piece = alloca %ny.string
  call void @ny.string.cut(ptr %piece, ptr %string, i64 %start, i64 %end)
  %length = load i64, ptr %piece
  %bytes_field = getelementptr %ny.string, ptr %piece, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %slice = call i64 @ny.string.share(ptr %bytes, i64 %length)
  ret i64 %slice
}

; The first match at or after `%from`, which must not be negative, or -1.
; An empty needle matches between characters and at both ends.
define i64 @ny.string.find(ptr %string, ptr %needle, i64 %from) #2 {
entry:
  %length = load i64, ptr %string
  %needle_length = load i64, ptr %needle
  %past_end = icmp sgt i64 %from, %length
  br i1 %past_end, label %absent, label %choose
choose:
  %is_empty = icmp eq i64 %needle_length, 0
  br i1 %is_empty, label %seek_boundary, label %search
seek_boundary:
  %index = phi i64 [ %from, %choose ], [ %next, %seek_boundary ]
  %next = add i64 %index, 1
  %is_boundary = call i1 @ny.string.is_boundary(ptr %string, i64 %index)
  br i1 %is_boundary, label %boundary, label %seek_boundary
boundary:
  ret i64 %index
search:
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  %needle_bytes_field = getelementptr %ny.string, ptr %needle, i64 0, i32 1
  %needle_bytes = load ptr, ptr %needle_bytes_field
  %rest = getelementptr i8, ptr %bytes, i64 %from
  %rest_length = sub i64 %length, %from
  %match = call ptr @memmem(ptr %rest, i64 %rest_length, ptr %needle_bytes, i64 %needle_length)
  %offset = call i64 @ny.string.offset(ptr %bytes, ptr %match)
  ret i64 %offset
absent:
  ret i64 -1
}

; The first match, or -1. The fast path is a needle of one byte.
define i64 @ny.string.find_first(ptr %string, ptr %needle) #0 {
entry:
  %needle_length = load i64, ptr %needle, !tbaa !0
  %is_single = icmp eq i64 %needle_length, 1
  br i1 %is_single, label %single, label %general
single:
  %length = load i64, ptr %string, !tbaa !0
  %bytes = call ptr @ny.string.bytes(ptr %string)
  %needle_bytes = call ptr @ny.string.bytes(ptr %needle)
  %byte = load i8, ptr %needle_bytes
  %wanted = zext i8 %byte to i32
  %match = call ptr @memchr(ptr %bytes, i32 %wanted, i64 %length)
  %offset = call i64 @ny.string.offset(ptr %bytes, ptr %match)
  ret i64 %offset
general:
  %index = call i64 @ny.string.find(ptr %string, ptr %needle, i64 0)
  ret i64 %index
}

; The index of what a libc search found, or -1 for null.
define i64 @ny.string.offset(ptr %bytes, ptr %match) #0 {
entry:
  %start = ptrtoint ptr %bytes to i64
  %address = ptrtoint ptr %match to i64
  %offset = sub i64 %address, %start
  %absent = icmp eq ptr %match, null
  %index = select i1 %absent, i64 -1, i64 %offset
  ret i64 %index
}

; The last match that starts at or before `%from`, clamped, or -1.
define i64 @ny.string.find_last(ptr %string, ptr %needle, i64 %from) #2 {
entry:
  %length = load i64, ptr %string
  %needle_length = load i64, ptr %needle
  %clamped = call i64 @ny.clamp(i64 %from, i64 %length)
  %last_fit = sub i64 %length, %needle_length
  %first_try = call i64 @llvm.smin.i64(i64 %clamped, i64 %last_fit)
  br label %search
search:
  %index = phi i64 [ %first_try, %entry ], [ %previous, %try ]
  %exhausted = icmp slt i64 %index, 0
  br i1 %exhausted, label %absent, label %try
try:
  %previous = sub i64 %index, 1
  %matches = call i1 @ny.string.matches_at(ptr %string, ptr %needle, i64 %index)
  br i1 %matches, label %found, label %search
found:
  ret i64 %index
absent:
  ret i64 -1
}

; Whether the needle lies at `%index`, which may be out of range.
define i1 @ny.string.matches_at(ptr %string, ptr %needle, i64 %index) #0 {
entry:
  %length = load i64, ptr %string, !tbaa !0
  %needle_length = load i64, ptr %needle, !tbaa !0
  %last_fit = sub i64 %length, %needle_length
  %too_early = icmp slt i64 %index, 0
  %too_late = icmp sgt i64 %index, %last_fit
  %outside = or i1 %too_early, %too_late
  br i1 %outside, label %no_room, label %compare
compare:
  %bytes = call ptr @ny.string.bytes(ptr %string)
  %needle_bytes = call ptr @ny.string.bytes(ptr %needle)
  %candidate = getelementptr i8, ptr %bytes, i64 %index
  %difference = call i32 @memcmp(ptr %candidate, ptr %needle_bytes, i64 %needle_length)
  %matches = icmp eq i32 %difference, 0
  ret i1 %matches
no_room:
  ret i1 false
}
