; User boxes, their fields, and weak references.

@ny.message.object = private unnamed_addr constant [27 x i8] c"expected an object, got %s\00"
@ny.message.field = private unnamed_addr constant [25 x i8] c"cannot set a field of %s\00"
@ny.message.weak = private unnamed_addr constant [35 x i8] c"cannot make a weak reference to %s\00"

; A box of this class, with null in every field.
define i64 @ny.box.new(ptr %class) #0 {
entry:
  %count_field = getelementptr %ny.class, ptr %class, i64 0, i32 1
  %count = load i64, ptr %count_field
  %slots_size = mul i64 %count, 16
  %size = add i64 %slots_size, 16
  %box = call ptr @ny.allocate(i64 %size)
  store ptr %class, ptr %box, !tbaa !0
  %bits = ptrtoint ptr %box to i64
  ret i64 %bits
}

; The class of a user box. Null for any other value.
define ptr @ny.box.class(%ny.value %value) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_box = icmp eq i64 %tag, 7
  br i1 %is_box, label %user_box, label %other
user_box:
  %box = inttoptr i64 %bits to ptr
  %class = load ptr, ptr %box, !tbaa !0
  ret ptr %class
other:
  ret ptr null
}

; A declared field of a box whose class the caller knows.
define %ny.value @ny.slot.get(i64 %bits, i64 %slot) #0 {
entry:
  %box = inttoptr i64 %bits to ptr
  %address = getelementptr %ny.box, ptr %box, i64 0, i32 2, i64 %slot
  %value = call %ny.value @ny.load(ptr %address)
  ret %ny.value %value
}

define void @ny.slot.set(i64 %bits, i64 %slot, %ny.value %value) #0 {
entry:
  %box = inttoptr i64 %bits to ptr
  %address = getelementptr %ny.box, ptr %box, i64 0, i32 2, i64 %slot
  call void @ny.store(ptr %address, %ny.value %value)
  ret void
}

; The address of the declared field of this name, or null. Literal names are interned, so their
; addresses nearly always settle it.
define ptr @ny.box.find(ptr %box, ptr %name) #1 {
entry:
  %class = load ptr, ptr %box
  %count_field = getelementptr %ny.class, ptr %class, i64 0, i32 1
  %count = load i64, ptr %count_field
  %names_field = getelementptr %ny.class, ptr %class, i64 0, i32 2
  %names = load ptr, ptr %names_field
  br label %by_address
by_address:
  %index = phi i64 [ 0, %entry ], [ %next, %compare_address ]
  %no_address = icmp eq i64 %index, %count
  br i1 %no_address, label %by_content, label %compare_address
compare_address:
  %next = add i64 %index, 1
  %listed = getelementptr ptr, ptr %names, i64 %index
  %declared = load ptr, ptr %listed
  %same_address = icmp eq ptr %declared, %name
  br i1 %same_address, label %found, label %by_address
by_content:
  %retry = phi i64 [ 0, %by_address ], [ %next_retry, %compare_content ]
  %no_content = icmp eq i64 %retry, %count
  br i1 %no_content, label %undeclared, label %compare_content
compare_content:
  %next_retry = add i64 %retry, 1
  %listed_again = getelementptr ptr, ptr %names, i64 %retry
  %declared_bits = load i64, ptr %listed_again
  %name_bits = ptrtoint ptr %name to i64
  %same_content = call i1 @ny.string.equal(i64 %declared_bits, i64 %name_bits)
  br i1 %same_content, label %found, label %by_content
found:
  %slot = phi i64 [ %index, %compare_address ], [ %retry, %compare_content ]
  %address = getelementptr %ny.box, ptr %box, i64 0, i32 2, i64 %slot
  ret ptr %address
undeclared:
  ret ptr null
}

; A field by name; a map's fields are its keys. As in the VM, a field that is not there reads null
; on every kind, which programs rely on to probe values.
define %ny.value @ny.field.get(%ny.value %owner, i64 %name_bits, ptr %at) #1 {
entry:
  %tag = extractvalue %ny.value %owner, 0
  %bits = extractvalue %ny.value %owner, 1
  %object = inttoptr i64 %bits to ptr
  %name = inttoptr i64 %name_bits to ptr
  switch i64 %tag, label %unset [
    i64 6, label %by_key
    i64 7, label %box
  ]
box:
  %slot = call ptr @ny.box.find(ptr %object, ptr %name)
  %is_declared = icmp ne ptr %slot, null
  br i1 %is_declared, label %declared, label %undeclared
declared:
  %in_slot = call %ny.value @ny.load(ptr %slot)
  ret %ny.value %in_slot
undeclared:
  %extras_field = getelementptr %ny.box, ptr %object, i64 0, i32 1
  %extras = load ptr, ptr %extras_field
  %has_extras = icmp ne ptr %extras, null
  br i1 %has_extras, label %by_key, label %unset
by_key:
  %map = phi ptr [ %object, %entry ], [ %extras, %undeclared ]
  %in_map = call %ny.value @ny.map.get(ptr %map, ptr %name)
  ret %ny.value %in_map
unset:
  ret %ny.value zeroinitializer
}

; Sets a field of a box, declared or not, or a key of a map.
define void @ny.field.set(%ny.value %owner, i64 %name_bits, %ny.value %value, ptr %at) #1 {
entry:
  %tag = extractvalue %ny.value %owner, 0
  %bits = extractvalue %ny.value %owner, 1
  %object = inttoptr i64 %bits to ptr
  %name = inttoptr i64 %name_bits to ptr
  switch i64 %tag, label %stop [
    i64 6, label %by_key
    i64 7, label %box
  ]
box:
  %slot = call ptr @ny.box.find(ptr %object, ptr %name)
  %is_declared = icmp ne ptr %slot, null
  br i1 %is_declared, label %declared, label %undeclared
declared:
  call void @ny.store(ptr %slot, %ny.value %value)
  ret void
undeclared:
  %extras_field = getelementptr %ny.box, ptr %object, i64 0, i32 1
  %extras = load ptr, ptr %extras_field
  %has_extras = icmp ne ptr %extras, null
  br i1 %has_extras, label %by_key, label %first_extra
first_extra:
  %new_bits = call i64 @ny.map.new()
  %new_extras = inttoptr i64 %new_bits to ptr
  store ptr %new_extras, ptr %extras_field
  br label %by_key
by_key:
  %map = phi ptr [ %object, %entry ], [ %extras, %undeclared ], [ %new_extras, %first_extra ]
  call void @ny.map.set(ptr %map, ptr %name, %ny.value %value)
  ret void
stop:
  call void @ny.fail.kind(ptr @ny.message.field, i64 %tag, ptr %at)
  unreachable
}

define %ny.value @ny.method.getField.1(%ny.value %receiver, %ny.value %name, ptr %at) #0 {
entry:
  %text = call ptr @ny.text.borrow(%ny.value %name)
  %text_bits = ptrtoint ptr %text to i64
  %value = call %ny.value @ny.field.get(%ny.value %receiver, i64 %text_bits, ptr %at)
  ret %ny.value %value
}

define void @ny.method.setField.2(%ny.value %receiver, %ny.value %name, %ny.value %value, ptr %at) #0 {
entry:
  %text = call ptr @ny.text.borrow(%ny.value %name)
  %text_bits = ptrtoint ptr %text to i64
  call void @ny.field.set(%ny.value %receiver, i64 %text_bits, %ny.value %value, ptr %at)
  ret void
}

; Stops on null, an integer, a bool or a float.
define void @ny.require_object(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %is_object = icmp uge i64 %tag, 4
  br i1 %is_object, label %done, label %stop
done:
  ret void
stop:
  call void @ny.fail.kind(ptr @ny.message.object, i64 %tag, ptr %at)
  unreachable
}

; Whether the value is a box of this class, a value of this enum, or a runtime object of this type.
define i1 @ny.is_named(%ny.value %value, ptr %type) #1 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %unnamed [
    i64 7, label %box
    i64 8, label %compare
    i64 12, label %foreign
  ]
box:
  %class = load ptr, ptr %object
  br label %compare
compare:
  ; A class and an enum value both begin with their name.
  %named = phi ptr [ %class, %box ], [ %object, %entry ]
  %name = load ptr, ptr %named
  %type_length = call i64 @strlen(ptr %type)
  %name_length = load i64, ptr %name
  %same_length = icmp eq i64 %name_length, %type_length
  br i1 %same_length, label %compare_bytes, label %unnamed
compare_bytes:
  %bytes = call ptr @ny.string.bytes(ptr %name)
  %difference = call i32 @memcmp(ptr %bytes, ptr %type, i64 %type_length)
  %same_name = icmp eq i32 %difference, 0
  ret i1 %same_name
foreign:
  %same_type = call i1 @ny.handle.is(i64 %bits, ptr %type)
  ret i1 %same_type
unnamed:
  ret i1 false
}

; A cell that holds the target. Nothing is freed, so it never expires.
define i64 @ny.weak.new(%ny.value %target, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %target, 0
  switch i64 %tag, label %stop [
    i64 5, label %refer
    i64 6, label %refer
    i64 7, label %refer
    i64 8, label %refer
    i64 11, label %refer
    i64 12, label %refer
  ]
refer:
  %cell = call ptr @ny.allocate(i64 16)
  call void @ny.store(ptr %cell, %ny.value %target)
  %bits = ptrtoint ptr %cell to i64
  ret i64 %bits
stop:
  call void @ny.fail.kind(ptr @ny.message.weak, i64 %tag, ptr %at)
  unreachable
}

; The target of a weak reference. As in the VM, any other value passes through.
define %ny.value @ny.weak.load(%ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_weak = icmp eq i64 %tag, 9
  br i1 %is_weak, label %weak, label %strong
weak:
  %cell = inttoptr i64 %bits to ptr
  %target = call %ny.value @ny.load(ptr %cell)
  ret %ny.value %target
strong:
  ret %ny.value %value
}
