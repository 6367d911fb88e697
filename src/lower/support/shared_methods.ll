; The methods that several kinds share. Each picks by the receiver's tag.

@ny.name.length = private unnamed_addr constant [7 x i8] c"length\00"
@ny.name.isEmpty = private unnamed_addr constant [8 x i8] c"isEmpty\00"
@ny.name.indexOf = private unnamed_addr constant [8 x i8] c"indexOf\00"
@ny.name.contains = private unnamed_addr constant [9 x i8] c"contains\00"
@ny.name.get = private unnamed_addr constant [4 x i8] c"get\00"
@ny.name.set = private unnamed_addr constant [4 x i8] c"set\00"
@ny.name.has = private unnamed_addr constant [4 x i8] c"has\00"
@ny.name.remove = private unnamed_addr constant [7 x i8] c"remove\00"
@ny.name.clear = private unnamed_addr constant [6 x i8] c"clear\00"

; The length of a string (4), array (5) or map (6).
define i64 @ny.length(%ny.value %receiver, ptr %method, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %offset = sub i64 %tag, 4
  %is_sized = icmp ult i64 %offset, 3
  br i1 %is_sized, label %sized, label %stop
sized:
  %header = inttoptr i64 %bits to ptr
  %length = load i64, ptr %header, !tbaa !0
  ret i64 %length
stop:
  call void @ny.fail.method(%ny.value %receiver, ptr %method, ptr %at)
  unreachable
}

define i64 @ny.method.length.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %length = call i64 @ny.length(%ny.value %receiver, ptr @ny.name.length, ptr %at)
  ret i64 %length
}

define i64 @ny.method.isEmpty.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %length = call i64 @ny.length(%ny.value %receiver, ptr @ny.name.isEmpty, ptr %at)
  %is_empty = icmp eq i64 %length, 0
  %result = zext i1 %is_empty to i64
  ret i64 %result
}

; The index of a text in a string or of an element in an array, or -1.
define i64 @ny.search(%ny.value %receiver, %ny.value %needle, ptr %method, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %stop [
    i64 4, label %string
    i64 5, label %array
  ]
string:
  %text = call ptr @ny.text.borrow(%ny.value %needle)
  %offset = call i64 @ny.string.find_first(ptr %object, ptr %text)
  ret i64 %offset
array:
  %index = call i64 @ny.array.find(ptr %object, %ny.value %needle)
  ret i64 %index
stop:
  call void @ny.fail.method(%ny.value %receiver, ptr %method, ptr %at)
  unreachable
}

define i64 @ny.method.indexOf.1(%ny.value %receiver, %ny.value %needle, ptr %at) #0 {
entry:
  %index = call i64 @ny.search(%ny.value %receiver, %ny.value %needle, ptr @ny.name.indexOf, ptr %at)
  ret i64 %index
}

define i64 @ny.method.contains.1(%ny.value %receiver, %ny.value %needle, ptr %at) #0 {
entry:
  %index = call i64 @ny.search(%ny.value %receiver, %ny.value %needle, ptr @ny.name.contains, ptr %at)
  %found = icmp sge i64 %index, 0
  %result = zext i1 %found to i64
  ret i64 %result
}

; An element or a map's value. Null if there is none.
define %ny.value @ny.method.get.1(%ny.value %receiver, %ny.value %key, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %stop [
    i64 5, label %array
    i64 6, label %map
  ]
array:
  %index = call i64 @ny.argument(%ny.value %key, i64 1, ptr @ny.name.get, ptr %at)
  %element = call %ny.value @ny.array.get(ptr %object, i64 %index)
  ret %ny.value %element
map:
  %text = call ptr @ny.text.borrow(%ny.value %key)
  %value = call %ny.value @ny.map.get(ptr %object, ptr %text)
  ret %ny.value %value
stop:
  call void @ny.fail.method(%ny.value %receiver, ptr @ny.name.get, ptr %at)
  unreachable
}

define void @ny.method.set.2(%ny.value %receiver, %ny.value %key, %ny.value %value, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %stop [
    i64 5, label %array
    i64 6, label %map
  ]
array:
  %index = call i64 @ny.argument(%ny.value %key, i64 1, ptr @ny.name.set, ptr %at)
  call void @ny.array.set(ptr %object, i64 %index, %ny.value %value)
  ret void
map:
  %text = call ptr @ny.text.borrow(%ny.value %key)
  call void @ny.map.set(ptr %object, ptr %text, %ny.value %value)
  ret void
stop:
  call void @ny.fail.method(%ny.value %receiver, ptr @ny.name.set, ptr %at)
  unreachable
}

; Whether the index is in range, or the key present, even with null as its value.
define i64 @ny.method.has.1(%ny.value %receiver, %ny.value %key, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %stop [
    i64 5, label %array
    i64 6, label %map
  ]
array:
  %index = call i64 @ny.argument(%ny.value %key, i64 1, ptr @ny.name.has, ptr %at)
  %in_range = call i1 @ny.array.has(ptr %object, i64 %index)
  %array_result = zext i1 %in_range to i64
  ret i64 %array_result
map:
  %text = call ptr @ny.text.borrow(%ny.value %key)
  %present = call i1 @ny.map.has(ptr %object, ptr %text)
  %map_result = zext i1 %present to i64
  ret i64 %map_result
stop:
  call void @ny.fail.method(%ny.value %receiver, ptr @ny.name.has, ptr %at)
  unreachable
}

; Gives what it removed, or null.
define %ny.value @ny.method.remove.1(%ny.value %receiver, %ny.value %key, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %stop [
    i64 5, label %array
    i64 6, label %map
  ]
array:
  %index = call i64 @ny.argument(%ny.value %key, i64 1, ptr @ny.name.remove, ptr %at)
  %element = call %ny.value @ny.array.remove(ptr %object, i64 %index)
  ret %ny.value %element
map:
  %text = call ptr @ny.text.borrow(%ny.value %key)
  %value = call %ny.value @ny.map.remove(ptr %object, ptr %text)
  ret %ny.value %value
stop:
  call void @ny.fail.method(%ny.value %receiver, ptr @ny.name.remove, ptr %at)
  unreachable
}

; Containers keep their storage for reuse. The console has nothing to clear.
define void @ny.method.clear.0(%ny.value %receiver, ptr %at) #0 {
entry:
  %tag = extractvalue %ny.value %receiver, 0
  %bits = extractvalue %ny.value %receiver, 1
  %object = inttoptr i64 %bits to ptr
  switch i64 %tag, label %stop [
    i64 5, label %array
    i64 6, label %map
    i64 11, label %console
  ]
array:
  store i64 0, ptr %object, !tbaa !0
  ret void
map:
  call void @ny.map.clear(ptr %object)
  ret void
console:
  ret void
stop:
  call void @ny.fail.method(%ny.value %receiver, ptr @ny.name.clear, ptr %at)
  unreachable
}
