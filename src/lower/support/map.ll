; Maps from strings to values: open addressing with linear probing, at most three quarters full.
; A key that is passed in may be the scratch buffer.

@ny.name.keys = private unnamed_addr constant [5 x i8] c"keys\00"
@ny.name.values = private unnamed_addr constant [7 x i8] c"values\00"

define i64 @ny.map.new() #2 {
entry:
  %map = call ptr @ny.allocate(i64 24)
  call void @ny.map.reserve(ptr %map, i64 4)
  %bits = ptrtoint ptr %map to i64
  ret i64 %bits
}

; Gives the map a table of free entries, leaving the old one to the caller.
define void @ny.map.reserve(ptr %map, i64 %capacity) #2 {
entry:
  %size = mul i64 %capacity, 32
  %entries = call ptr @ny.allocate(i64 %size)
  %entries_field = getelementptr %ny.map, ptr %map, i64 0, i32 1
  %capacity_field = getelementptr %ny.map, ptr %map, i64 0, i32 2
  store ptr %entries, ptr %entries_field
  store i64 %capacity, ptr %capacity_field
  ret void
}

; FNV-1a, with the high half folded in because only the low bits pick an entry.
define i64 @ny.map.hash(ptr %key) #1 {
entry:
  %length = load i64, ptr %key
  %bytes_field = getelementptr %ny.string, ptr %key, i64 0, i32 1
  %bytes = load ptr, ptr %bytes_field
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %mix ]
  %hash = phi i64 [ u0xCBF29CE484222325, %entry ], [ %mixed, %mix ]
  %finished = icmp eq i64 %index, %length
  br i1 %finished, label %done, label %mix
mix:
  %address = getelementptr i8, ptr %bytes, i64 %index
  %byte = load i8, ptr %address
  %wide = zext i8 %byte to i64
  %combined = xor i64 %hash, %wide
  %mixed = mul i64 %combined, u0x100000001B3
  %next = add i64 %index, 1
  br label %loop
done:
  %high_half = lshr i64 %hash, 32
  %folded = xor i64 %hash, %high_half
  ret i64 %folded
}

; The entry that holds the key, or else the free one where it would go.
define ptr @ny.map.probe(ptr %map, ptr %key, i64 %hash) #1 {
entry:
  %entries_field = getelementptr %ny.map, ptr %map, i64 0, i32 1
  %entries = load ptr, ptr %entries_field
  %capacity_field = getelementptr %ny.map, ptr %map, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field
  %mask = sub i64 %capacity, 1
  br label %loop
loop:
  %position = phi i64 [ %hash, %entry ], [ %next, %check_hash ], [ %next, %check_key ]
  %index = and i64 %position, %mask
  %next = add i64 %index, 1
  %candidate = getelementptr %ny.entry, ptr %entries, i64 %index
  %stored_key = load ptr, ptr %candidate
  %is_free = icmp eq ptr %stored_key, null
  br i1 %is_free, label %done, label %check_hash
check_hash:
  %stored_hash_field = getelementptr %ny.entry, ptr %candidate, i64 0, i32 1
  %stored_hash = load i64, ptr %stored_hash_field
  %same_hash = icmp eq i64 %stored_hash, %hash
  br i1 %same_hash, label %check_key, label %loop
check_key:
  %stored_bits = ptrtoint ptr %stored_key to i64
  %key_bits = ptrtoint ptr %key to i64
  %same_key = call i1 @ny.string.equal(i64 %stored_bits, i64 %key_bits)
  br i1 %same_key, label %done, label %loop
done:
  ret ptr %candidate
}

define ptr @ny.map.entry(ptr %map, ptr %key) #0 {
entry:
  %hash = call i64 @ny.map.hash(ptr %key)
  %found = call ptr @ny.map.probe(ptr %map, ptr %key, i64 %hash)
  ret ptr %found
}

; A missing key leads to a free entry, whose value is null.
define %ny.value @ny.map.get(ptr %map, ptr %key) #0 {
entry:
  %found = call ptr @ny.map.entry(ptr %map, ptr %key)
  %value_field = getelementptr %ny.entry, ptr %found, i64 0, i32 2
  %value = call %ny.value @ny.load(ptr %value_field)
  ret %ny.value %value
}

define i1 @ny.map.has(ptr %map, ptr %key) #0 {
entry:
  %found = call ptr @ny.map.entry(ptr %map, ptr %key)
  %stored_key = load ptr, ptr %found
  %present = icmp ne ptr %stored_key, null
  ret i1 %present
}

define void @ny.map.set(ptr %map, ptr %key, %ny.value %value) #0 {
entry:
  %value_field = call ptr @ny.map.place(ptr %map, ptr %key)
  call void @ny.store(ptr %value_field, %ny.value %value)
  ret void
}

; The address of the key's value. A missing key is added first.
define ptr @ny.map.place(ptr %map, ptr %key) #2 {
entry:
  %length = load i64, ptr %map
  %capacity_field = getelementptr %ny.map, ptr %map, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field
  %quarters_used = mul i64 %length, 4
  %quarters_allowed = mul i64 %capacity, 3
  %is_full = icmp uge i64 %quarters_used, %quarters_allowed
  br i1 %is_full, label %grow, label %search
grow:
  call void @ny.map.grow(ptr %map)
  br label %search
search:
  %hash = call i64 @ny.map.hash(ptr %key)
  %found = call ptr @ny.map.probe(ptr %map, ptr %key, i64 %hash)
  %stored_key = load ptr, ptr %found
  %is_new = icmp eq ptr %stored_key, null
  br i1 %is_new, label %check_borrowed, label %done
check_borrowed:
  %is_borrowed = icmp eq ptr %key, @ny.scratch
  br i1 %is_borrowed, label %copy_key, label %add
copy_key:
  %copy_bits = call i64 @ny.scratch.keep()
  %copy = inttoptr i64 %copy_bits to ptr
  br label %add
add:
  %lasting_key = phi ptr [ %key, %check_borrowed ], [ %copy, %copy_key ]
  %hash_field = getelementptr %ny.entry, ptr %found, i64 0, i32 1
  store ptr %lasting_key, ptr %found
  store i64 %hash, ptr %hash_field
  %longer = add i64 %length, 1
  store i64 %longer, ptr %map
  br label %done
done:
  %value_field = getelementptr %ny.entry, ptr %found, i64 0, i32 2
  ret ptr %value_field
}

; Moves every entry to a table of twice the size.
define void @ny.map.grow(ptr %map) #2 {
entry:
  %entries_field = getelementptr %ny.map, ptr %map, i64 0, i32 1
  %entries = load ptr, ptr %entries_field
  %capacity_field = getelementptr %ny.map, ptr %map, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field
  %doubled = shl i64 %capacity, 1
  call void @ny.map.reserve(ptr %map, i64 %doubled)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = getelementptr %ny.entry, ptr %entries, i64 %index
  call i1 @ny.map.resettle(ptr %map, ptr %old)
  %next = add i64 %index, 1
  %finished = icmp eq i64 %next, %capacity
  br i1 %finished, label %done, label %loop
done:
  call void @free(ptr %entries)
  ret void
}

; Moves an entry to where a probe for its key now ends. False if the entry was free.
define i1 @ny.map.resettle(ptr %map, ptr %old) #2 {
entry:
  %key = load ptr, ptr %old
  %is_used = icmp ne ptr %key, null
  br i1 %is_used, label %search, label %done
search:
  %hash_field = getelementptr %ny.entry, ptr %old, i64 0, i32 1
  %hash = load i64, ptr %hash_field
  %new = call ptr @ny.map.probe(ptr %map, ptr %key, i64 %hash)
  %stays = icmp eq ptr %new, %old
  br i1 %stays, label %done, label %move
move:
  call ptr @memcpy(ptr %new, ptr %old, i64 32)
  call ptr @memset(ptr %old, i32 0, i64 32)
  br label %done
done:
  ret i1 %is_used
}

; Takes out a key and gives its value, or null. The gap would cut off the entries that follow it,
; so they settle again; a table with no tombstones never slows down with use.
define %ny.value @ny.map.remove(ptr %map, ptr %key) #1 {
entry:
  %found = call ptr @ny.map.entry(ptr %map, ptr %key)
  %value_field = getelementptr %ny.entry, ptr %found, i64 0, i32 2
  %value = call %ny.value @ny.load(ptr %value_field)
  %stored_key = load ptr, ptr %found
  %is_missing = icmp eq ptr %stored_key, null
  br i1 %is_missing, label %done, label %vacate
vacate:
  call ptr @memset(ptr %found, i32 0, i64 32)
  %length = load i64, ptr %map
  %shorter = sub i64 %length, 1
  store i64 %shorter, ptr %map
  %entries_field = getelementptr %ny.map, ptr %map, i64 0, i32 1
  %entries = load ptr, ptr %entries_field
  %capacity_field = getelementptr %ny.map, ptr %map, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field
  %end = getelementptr %ny.entry, ptr %entries, i64 %capacity
  br label %close_gap
close_gap:
  %previous = phi ptr [ %found, %vacate ], [ %current, %close_gap ]
  %following = getelementptr %ny.entry, ptr %previous, i64 1
  %wraps = icmp eq ptr %following, %end
  %current = select i1 %wraps, ptr %entries, ptr %following
  %was_used = call i1 @ny.map.resettle(ptr %map, ptr %current)
  br i1 %was_used, label %close_gap, label %done
done:
  ret %ny.value %value
}

define void @ny.map.clear(ptr %map) #2 {
entry:
  %entries_field = getelementptr %ny.map, ptr %map, i64 0, i32 1
  %entries = load ptr, ptr %entries_field
  call void @free(ptr %entries)
  call void @ny.map.reserve(ptr %map, i64 4)
  store i64 0, ptr %map
  ret void
}

; A new array of the keys or of the values, in the order of the keys. It sorts a copy of the
; table, which puts the free entries last.
define i64 @ny.map.list(ptr %map, i1 %wants_keys) #2 {
entry:
  %length = load i64, ptr %map
  %entries_field = getelementptr %ny.map, ptr %map, i64 0, i32 1
  %entries = load ptr, ptr %entries_field
  %capacity_field = getelementptr %ny.map, ptr %map, i64 0, i32 2
  %capacity = load i64, ptr %capacity_field
  %size = mul i64 %capacity, 32
  %sorted = call ptr @ny.reallocate(ptr null, i64 %size)
  call ptr @memcpy(ptr %sorted, ptr %entries, i64 %size)
  call void @qsort(ptr %sorted, i64 %capacity, i64 32, ptr @ny.map.compare)
  %list_bits = call i64 @ny.array.new()
  %list = inttoptr i64 %list_bits to ptr
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %append ]
  %finished = icmp eq i64 %index, %length
  br i1 %finished, label %done, label %append
append:
  %current = getelementptr %ny.entry, ptr %sorted, i64 %index
  %key_bits = load i64, ptr %current
  %key = insertvalue %ny.value { i64 4, i64 0 }, i64 %key_bits, 1
  %value_field = getelementptr %ny.entry, ptr %current, i64 0, i32 2
  %value = load %ny.value, ptr %value_field
  %wanted = select i1 %wants_keys, %ny.value %key, %ny.value %value
  call void @ny.array.push(ptr %list, %ny.value %wanted)
  %next = add i64 %index, 1
  br label %loop
done:
  call void @free(ptr %sorted)
  ret i64 %list_bits
}

; `qsort`'s comparison of two entries. It reads only the low 32 bits of the result.
define i64 @ny.map.compare(ptr %a, ptr %b) #1 {
entry:
  %a_key = load ptr, ptr %a
  %b_key = load ptr, ptr %b
  %a_is_free = icmp eq ptr %a_key, null
  %b_is_free = icmp eq ptr %b_key, null
  %either_is_free = or i1 %a_is_free, %b_is_free
  br i1 %either_is_free, label %free_last, label %keys
free_last:
  %a_rank = zext i1 %a_is_free to i64
  %b_rank = zext i1 %b_is_free to i64
  %by_rank = sub i64 %a_rank, %b_rank
  ret i64 %by_rank
keys:
  %order = call i64 @ny.string.order(ptr %a_key, ptr %b_key)
  %by_key = call i64 @ny.sort.sign(i64 %order, i64 0)
  ret i64 %by_key
}

define i64 @ny.method.keys.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %map = call ptr @ny.receiver(%ny.value %receiver, i64 6, ptr @ny.name.keys, ptr %at)
  %keys = call i64 @ny.map.list(ptr %map, i1 true)
  ret i64 %keys
}

define i64 @ny.method.values.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %map = call ptr @ny.receiver(%ny.value %receiver, i64 6, ptr @ny.name.values, ptr %at)
  %values = call i64 @ny.map.list(ptr %map, i1 false)
  ret i64 %values
}
