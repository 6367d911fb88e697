; Floats as Rust's `Display` writes them: the fewest digits that read back as the same float,
; and never an exponent.

@ny.format.nan = private unnamed_addr constant [4 x i8] c"NaN\00"
@ny.format.minus = private unnamed_addr constant [2 x i8] c"-\00"
@ny.format.infinity = private unnamed_addr constant [4 x i8] c"inf\00"
@ny.format.point = private unnamed_addr constant [2 x i8] c".\00"
@ny.format.expansion = private unnamed_addr constant [6 x i8] c"%.60e\00"
@ny.format.scientific = private unnamed_addr constant [10 x i8] c"%llde%lld\00"
@ny.format.padded = private unnamed_addr constant [11 x i8] c"%.*lld%.*d\00"

; Appends the text of the float with these bits to the scratch buffer.
define void @ny.text.float(i64 %bits) #2 {
entry:
  %magnitude = and i64 %bits, u0x7FFFFFFFFFFFFFFF
  %is_nan = icmp ugt i64 %magnitude, u0x7FF0000000000000
  br i1 %is_nan, label %nan, label %sign
nan:
  call void @ny.scratch.append(ptr @ny.format.nan, i64 3)
  ret void
sign:
  %sign_length = lshr i64 %bits, 63
  call void @ny.scratch.append(ptr @ny.format.minus, i64 %sign_length)
  %is_infinite = icmp eq i64 %magnitude, u0x7FF0000000000000
  br i1 %is_infinite, label %infinite, label %finite
infinite:
  call void @ny.scratch.append(ptr @ny.format.infinity, i64 3)
  ret void
finite:
  call void @ny.text.shortest(i64 %magnitude)
  ret void
}

; Appends a finite float that is not negative.
;
; Takes ever more digits of its decimal expansion, and tries the numbers on both sides of the cut,
; the nearer first. `%.*e` alone would not do: it rounds ties to even where Rust rounds them up,
; and at a power of two only the farther side may read back. Seventeen digits always suffice.
define void @ny.text.shortest(i64 %bits) #2 {
entry:
  %expansion = alloca [72 x i8]
  %number = bitcast i64 %bits to double
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %expansion, i64 72, ptr @ny.format.expansion, double %number)
  %exponent_text = getelementptr i8, ptr %expansion, i64 63
  %exponent = call i64 @strtol(ptr %exponent_text, ptr null, i32 10)
  ; Moving the first digit onto the point puts digit n at index n.
  %first_digit = load i8, ptr %expansion
  %point = getelementptr i8, ptr %expansion, i64 1
  store i8 %first_digit, ptr %point
  ; A normal float that needs fewer than 15 digits shows it at 15, by trailing zeros.
  %is_normal = icmp uge i64 %bits, u0x0010000000000000
  %fewest = select i1 %is_normal, i64 15, i64 1
  br label %take_digit
take_digit:
  %taken = phi i64 [ 0, %entry ], [ %count, %take_digit ], [ %count, %try_farther ]
  %prefix = phi i64 [ 0, %entry ], [ %below, %take_digit ], [ %below, %try_farther ]
  %count = add i64 %taken, 1
  %address = getelementptr i8, ptr %expansion, i64 %count
  %character = load i8, ptr %address
  %code = zext i8 %character to i64
  %digit = and i64 %code, 15
  %shifted = mul i64 %prefix, 10
  %below = add i64 %shifted, %digit
  %enough = icmp uge i64 %count, %fewest
  br i1 %enough, label %try_nearer, label %take_digit
try_nearer:
  %power = sub i64 %exponent, %taken
  %above = add i64 %below, 1
  %next_address = getelementptr i8, ptr %address, i64 1
  %next_character = load i8, ptr %next_address
  %rounds_up = icmp uge i8 %next_character, 53 ; '5'
  %nearer = select i1 %rounds_up, i64 %above, i64 %below
  %farther = select i1 %rounds_up, i64 %below, i64 %above
  %nearer_bits = call i64 @ny.text.read_back(i64 %nearer, i64 %power)
  %nearer_fits = icmp eq i64 %nearer_bits, %bits
  br i1 %nearer_fits, label %found, label %try_farther
try_farther:
  %farther_bits = call i64 @ny.text.read_back(i64 %farther, i64 %power)
  %farther_fits = icmp eq i64 %farther_bits, %bits
  br i1 %farther_fits, label %found, label %take_digit
found:
  %digits = phi i64 [ %nearer, %try_nearer ], [ %farther, %try_farther ]
  call void @ny.text.decimal(i64 %digits, i64 %power)
  ret void
}

; The bits of the float nearest to digits * 10^power.
define i64 @ny.text.read_back(i64 %digits, i64 %power) #2 {
entry:
  %text = alloca [48 x i8]
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %text, i64 48, ptr @ny.format.scientific, i64 %digits, i64 %power)
  %number = call double @strtod(ptr %text, ptr null)
  %bits = bitcast double %number to i64
  ret i64 %bits
}

; Appends digits * 10^power in full, with no zeros at the end of a fraction.
define void @ny.text.decimal(i64 %all_digits, i64 %first_power) #2 {
entry:
  %text = alloca [400 x i8]
  br label %trim
trim:
  %digits = phi i64 [ %all_digits, %entry ], [ %fewer_digits, %trim ]
  %power = phi i64 [ %first_power, %entry ], [ %next_power, %trim ]
  %fewer_digits = udiv i64 %digits, 10
  %next_power = add i64 %power, 1
  %without_last = mul i64 %fewer_digits, 10
  %ends_in_zero = icmp eq i64 %without_last, %digits
  %has_fraction = icmp slt i64 %power, 0
  %can_trim = and i1 %ends_in_zero, %has_fraction
  br i1 %can_trim, label %trim, label %write_whole
write_whole:
  ; A precision pads with zeros: before the digits to reach the point, or after them.
  %zeros = select i1 %has_fraction, i64 0, i64 %power
  %places = sub i64 %zeros, %power
  %width = add i64 %places, 1
  %c_width = trunc i64 %width to i32
  %c_zeros = trunc i64 %zeros to i32
  %written = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %text, i64 400, ptr @ny.format.padded, i32 %c_width, i64 %digits, i32 %c_zeros, i32 0)
  %length = sext i32 %written to i64
  %whole_length = sub i64 %length, %places
  call void @ny.scratch.append(ptr %text, i64 %whole_length)
  br i1 %has_fraction, label %write_fraction, label %done
write_fraction:
  %fraction = getelementptr i8, ptr %text, i64 %whole_length
  call void @ny.scratch.append(ptr @ny.format.point, i64 1)
  call void @ny.scratch.append(ptr %fraction, i64 %places)
  br label %done
done:
  ret void
}
