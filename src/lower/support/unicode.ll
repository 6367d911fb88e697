; The string operations that look at characters instead of bytes.

@ny.unicode.locale = private global ptr null
@ny.unicode.locale_name = private unnamed_addr constant [8 x i8] c"C.UTF-8\00"
@ny.unicode.double_s = private unnamed_addr constant [3 x i8] c"SS\00"

@ny.format.byte = private unnamed_addr constant [3 x i8] c"%c\00"
@ny.format.escape = private unnamed_addr constant [4 x i8] c"\5C%c\00"

@ny.message.locale = private unnamed_addr constant [61 x i8] c"changing the case of non-ASCII text needs the C.UTF-8 locale\00"
@ny.message.case = private unnamed_addr constant [35 x i8] c"cannot change the case of U+%04llX\00"

; The length in bytes of the character at `%address`.
define i64 @ny.unicode.width(ptr %address) #0 {
entry:
  %lead = load i8, ptr %address
  %is_one = icmp ult i8 %lead, u0x80
  %is_two = icmp ult i8 %lead, u0xE0
  %is_three = icmp ult i8 %lead, u0xF0
  %three_up = select i1 %is_three, i64 3, i64 4
  %two_up = select i1 %is_two, i64 2, i64 %three_up
  %width = select i1 %is_one, i64 1, i64 %two_up
  ret i64 %width
}

; The code point of the character at `%address`.
define i64 @ny.unicode.decode(ptr %address, i64 %width) #2 {
entry:
  %lead_byte = load i8, ptr %address
  %lead = zext i8 %lead_byte to i64
  ; The bit after the lead's marker is always 0, so one mask fits every width.
  %mask = lshr i64 u0xFF, %width
  %high_bits = and i64 %lead, %mask
  br label %loop
loop:
  %index = phi i64 [ 1, %entry ], [ %next, %continue ]
  %code = phi i64 [ %high_bits, %entry ], [ %extended, %continue ]
  %finished = icmp eq i64 %index, %width
  br i1 %finished, label %done, label %continue
continue:
  %byte_address = getelementptr i8, ptr %address, i64 %index
  %byte = load i8, ptr %byte_address
  %wide = zext i8 %byte to i64
  %six_bits = and i64 %wide, u0x3F
  %shifted = shl i64 %code, 6
  %extended = or i64 %shifted, %six_bits
  %next = add i64 %index, 1
  br label %loop
done:
  ret i64 %code
}

; Appends a code point to the scratch buffer, encoding it from its last byte backward.
define void @ny.unicode.append(i64 %code) #2 {
entry:
  %bytes = alloca [4 x i8]
  br label %loop
loop:
  %index = phi i64 [ 3, %entry ], [ %previous, %continuation ]
  %rest = phi i64 [ %code, %entry ], [ %higher_bits, %continuation ]
  %lead_limit = phi i64 [ u0x80, %entry ], [ %next_limit, %continuation ]
  %marker = phi i64 [ 0, %entry ], [ %next_marker, %continuation ]
  %address = getelementptr i8, ptr %bytes, i64 %index
  %width = sub i64 4, %index
  %fits_lead = icmp ult i64 %rest, %lead_limit
  br i1 %fits_lead, label %lead, label %continuation
continuation:
  %six_bits = and i64 %rest, u0x3F
  %marked = or i64 %six_bits, u0x80
  %byte = trunc i64 %marked to i8
  store i8 %byte, ptr %address
  %previous = sub i64 %index, 1
  %higher_bits = lshr i64 %rest, 6
  %next_limit = lshr i64 u0x40, %width
  %next_marker = lshr i64 u0xFF80, %width
  br label %loop
lead:
  %marked_lead = or i64 %rest, %marker
  %lead_byte = trunc i64 %marked_lead to i8
  store i8 %lead_byte, ptr %address
  call void @ny.scratch.append(ptr %address, i64 %width)
  ret void
}

define i1 @ny.unicode.between(i64 %code, i64 %first, i64 %last) #0 {
entry:
  %offset = sub i64 %code, %first
  %span = sub i64 %last, %first
  %inside = icmp ule i64 %offset, %span
  ret i1 %inside
}

; Unicode's White_Space property.
define i1 @ny.unicode.is_space(i64 %code) #2 {
entry:
  switch i64 %code, label %ranges [
    i64 u0x0020, label %space
    i64 u0x0085, label %space
    i64 u0x00A0, label %space
    i64 u0x1680, label %space
    i64 u0x2028, label %space
    i64 u0x2029, label %space
    i64 u0x202F, label %space
    i64 u0x205F, label %space
    i64 u0x3000, label %space
  ]
space:
  ret i1 true
ranges:
  %is_control = call i1 @ny.unicode.between(i64 %code, i64 u0x0009, i64 u0x000D)
  %is_typographic = call i1 @ny.unicode.between(i64 %code, i64 u0x2000, i64 u0x200A)
  %is_space = or i1 %is_control, %is_typographic
  ret i1 %is_space
}

; The string without white space at either end.
define i64 @ny.string.trim(ptr %string) #2 {
entry:
  %length = load i64, ptr %string
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  br label %from_start
from_start:
  %start = phi i64 [ 0, %entry ], [ %after_first, %test_first ]
  %all_space = icmp eq i64 %start, %length
  br i1 %all_space, label %empty, label %test_first
test_first:
  %first = getelementptr i8, ptr %bytes, i64 %start
  %first_width = call i64 @ny.unicode.width(ptr %first)
  %first_code = call i64 @ny.unicode.decode(ptr %first, i64 %first_width)
  %after_first = add i64 %start, %first_width
  %first_is_space = call i1 @ny.unicode.is_space(i64 %first_code)
  br i1 %first_is_space, label %from_start, label %from_end
from_end:
  ; This ends at the latest on the character just found.
  %cursor = phi i64 [ %length, %test_first ], [ %index, %from_end ], [ %index, %test_last ]
  %index = sub i64 %cursor, 1
  %is_boundary = call i1 @ny.string.is_boundary(ptr %string, i64 %index)
  br i1 %is_boundary, label %test_last, label %from_end
test_last:
  %last = getelementptr i8, ptr %bytes, i64 %index
  %last_width = call i64 @ny.unicode.width(ptr %last)
  %last_code = call i64 @ny.unicode.decode(ptr %last, i64 %last_width)
  %last_is_space = call i1 @ny.unicode.is_space(i64 %last_code)
  br i1 %last_is_space, label %from_end, label %cut
cut:
  %end = add i64 %index, %last_width
  %count = sub i64 %end, %start
  %trimmed = call i64 @ny.string.share(ptr %first, i64 %count)
  ret i64 %trimmed
empty:
  ret i64 ptrtoint (ptr @ny.string.empty to i64)
}

; Calls `%append(code point, at)` for each character, to add its replacement to the scratch buffer.
define void @ny.unicode.each(ptr %string, ptr %append, ptr %at) #2 {
entry:
  %length = load i64, ptr %string
  %bytes_field = getelementptr %ny.string, ptr %string, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %visit ]
  %finished = icmp uge i64 %index, %length
  br i1 %finished, label %done, label %visit
visit:
  %address = getelementptr i8, ptr %bytes, i64 %index
  %width = call i64 @ny.unicode.width(ptr %address)
  %code = call i64 @ny.unicode.decode(ptr %address, i64 %width)
  call void %append(i64 %code, ptr %at)
  %next = add i64 %index, %width
  br label %loop
done:
  ret void
}

; Appends the upper case of a character. libc maps one character to one, so this stops on those
; that Unicode maps to several, except for the common sharp s.
define void @ny.unicode.append_upper(i64 %code, ptr %at) #2 {
entry:
  switch i64 %code, label %ranges [
    i64 u0x00DF, label %sharp_s
    i64 u0x0149, label %stop
    i64 u0x01F0, label %stop
    i64 u0x0390, label %stop
    i64 u0x03B0, label %stop
    i64 u0x0587, label %stop
  ]
sharp_s:
  call void @ny.scratch.append(ptr @ny.unicode.double_s, i64 2)
  ret void
ranges:
  %is_marked_latin = call i1 @ny.unicode.between(i64 %code, i64 u0x1E96, i64 u0x1E9A)
  %is_marked_greek = call i1 @ny.unicode.between(i64 %code, i64 u0x1F50, i64 u0x1FFC)
  %is_ligature = call i1 @ny.unicode.between(i64 %code, i64 u0xFB00, i64 u0xFB17)
  %is_marked = or i1 %is_marked_latin, %is_marked_greek
  %may_expand = or i1 %is_marked, %is_ligature
  br i1 %may_expand, label %stop, label %simple
simple:
  call void @ny.unicode.append_mapped(i64 %code, i64 97, ptr @towupper_l, ptr %at) ; 'a'
  ret void
stop:
  call void @ny.fail.numbers(ptr @ny.message.case, i64 %code, i64 0, i64 0, ptr %at)
  unreachable
}

; Appends the lower case of a character. A dotted capital I becomes two characters, and a capital
; sigma depends on its place in the word; libc knows neither.
define void @ny.unicode.append_lower(i64 %code, ptr %at) #2 {
entry:
  switch i64 %code, label %simple [
    i64 u0x0130, label %stop
    i64 u0x03A3, label %stop
  ]
simple:
  call void @ny.unicode.append_mapped(i64 %code, i64 65, ptr @towlower_l, ptr %at) ; 'A'
  ret void
stop:
  call void @ny.fail.numbers(ptr @ny.message.case, i64 %code, i64 0, i64 0, ptr %at)
  unreachable
}

; Appends a character in the other case. ASCII needs no locale: the 26 letters from `%letter_a`
; flip one bit. The rest go through `%convert`.
define void @ny.unicode.append_mapped(i64 %code, i64 %letter_a, ptr %convert, ptr %at) #2 {
entry:
  %is_ascii = icmp ult i64 %code, u0x80
  br i1 %is_ascii, label %ascii, label %wide
ascii:
  %position = sub i64 %code, %letter_a
  %is_letter = icmp ult i64 %position, 26
  %flipped = xor i64 %code, u0x20
  %ascii_code = select i1 %is_letter, i64 %flipped, i64 %code
  call void @ny.unicode.append(i64 %ascii_code)
  ret void
wide:
  %locale = call ptr @ny.unicode.open_locale(ptr %at)
  %character = trunc i64 %code to i32
  %converted = call i32 %convert(i32 %character, ptr %locale)
  %wide_code = zext i32 %converted to i64
  call void @ny.unicode.append(i64 %wide_code)
  ret void
}

; A locale of our own, so that results do not depend on the environment.
define ptr @ny.unicode.open_locale(ptr %at) #2 {
entry:
  %known = load ptr, ptr @ny.unicode.locale
  %is_open = icmp ne ptr %known, null
  br i1 %is_open, label %done, label %open
open:
  %opened = call ptr @newlocale(i32 1, ptr @ny.unicode.locale_name, ptr null) ; LC_CTYPE_MASK
  store ptr %opened, ptr @ny.unicode.locale
  %failed = icmp eq ptr %opened, null
  br i1 %failed, label %stop, label %done
done:
  %locale = phi ptr [ %known, %entry ], [ %opened, %open ]
  ret ptr %locale
stop:
  call void @ny.fail(ptr @ny.message.locale, ptr %at)
  unreachable
}

; The string between double quotes, as `stringify` gives it.
define i64 @ny.string.quote(ptr %string) #2 {
entry:
  store i64 0, ptr @ny.scratch
  call void @ny.scratch.format(ptr @ny.format.byte, i64 34) ; '"'
  call void @ny.unicode.each(ptr %string, ptr @ny.unicode.append_quoted, ptr null)
  call void @ny.scratch.format(ptr @ny.format.byte, i64 34)
  %quoted = call i64 @ny.scratch.keep()
  ret i64 %quoted
}

; Appends a character of a quoted string. A control character with no escape becomes a space.
define void @ny.unicode.append_quoted(i64 %code, ptr %at) #2 {
entry:
  switch i64 %code, label %plain [
    i64 9, label %tab
    i64 10, label %line_feed
    i64 13, label %carriage_return
    i64 34, label %escape ; '"'
    i64 92, label %escape ; '\'
  ]
tab:
  br label %escape
line_feed:
  br label %escape
carriage_return:
  br label %escape
escape:
  ; 't', 'n', 'r', or the character itself.
  %letter = phi i64 [ 116, %tab ], [ 110, %line_feed ], [ 114, %carriage_return ], [ %code, %entry ], [ %code, %entry ]
  call void @ny.scratch.format(ptr @ny.format.escape, i64 %letter)
  ret void
plain:
  %is_low_control = icmp ult i64 %code, u0x20
  %is_high_control = call i1 @ny.unicode.between(i64 %code, i64 u0x7F, i64 u0x9F)
  %is_control = or i1 %is_low_control, %is_high_control
  %shown = select i1 %is_control, i64 u0x20, i64 %code
  call void @ny.unicode.append(i64 %shown)
  ret void
}
