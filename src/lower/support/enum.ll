; Enum values: a variant and its payload.

@ny.message.enum = private unnamed_addr constant [31 x i8] c"expected an enum value, got %s\00"
@ny.message.variant = private unnamed_addr constant [49 x i8] c"expected the variant with tag %lld, got tag %lld\00"

; A variant without a payload is given null.
define i64 @ny.enum.make(i64 %enum_name, i64 %variant_name, i64 %tag, %ny.value %payload) #0 {
entry:
  %enum = call ptr @ny.allocate(i64 40)
  %variant_field = getelementptr %ny.enum, ptr %enum, i64 0, i32 1
  %tag_field = getelementptr %ny.enum, ptr %enum, i64 0, i32 2
  %payload_field = getelementptr %ny.enum, ptr %enum, i64 0, i32 3
  store i64 %enum_name, ptr %enum
  store i64 %variant_name, ptr %variant_field
  store i64 %tag, ptr %tag_field
  call void @ny.store(ptr %payload_field, %ny.value %payload)
  %bits = ptrtoint ptr %enum to i64
  ret i64 %bits
}

; The variant's tag.
define i64 @ny.enum.tag(%ny.value %value, ptr %at) #0 {
entry:
  %kind = extractvalue %ny.value %value, 0
  %bits = extractvalue %ny.value %value, 1
  %is_enum = icmp eq i64 %kind, 8
  br i1 %is_enum, label %read, label %stop
read:
  %enum = inttoptr i64 %bits to ptr
  %tag_field = getelementptr %ny.enum, ptr %enum, i64 0, i32 2
  %tag = load i64, ptr %tag_field
  ret i64 %tag
stop:
  call void @ny.fail.kind(ptr @ny.message.enum, i64 %kind, ptr %at)
  unreachable
}

; The payload, if the variant is the expected one.
define %ny.value @ny.enum.project(%ny.value %value, i64 %expected, ptr %at) #0 {
entry:
  %tag = call i64 @ny.enum.tag(%ny.value %value, ptr %at)
  %matches = icmp eq i64 %tag, %expected
  br i1 %matches, label %read, label %stop
read:
  %bits = extractvalue %ny.value %value, 1
  %enum = inttoptr i64 %bits to ptr
  %payload_field = getelementptr %ny.enum, ptr %enum, i64 0, i32 3
  %payload = call %ny.value @ny.load(ptr %payload_field)
  ret %ny.value %payload
stop:
  call void @ny.fail.numbers(ptr @ny.message.variant, i64 %expected, i64 %tag, i64 0, ptr %at)
  unreachable
}
