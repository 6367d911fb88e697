; Guards that the lowering calls in place of a branch, so that a MIR block stays one LLVM block.

; Stops unless a cast of `value` to `type` has passed its test.
define void @ny.require_cast(i1 %passes, %ny.value %value, ptr %type, ptr %at) #0 {
entry:
  br i1 %passes, label %done, label %fail
fail:
  call void @ny.fail.cast(%ny.value %value, ptr %type, ptr %at)
  unreachable
done:
  ret void
}

@ny.message.unlinked = private constant [73 x i8] c"error: neither the runtime in use nor a linked library has `%s` (in %s)\0A\00"

; Stops unless the linker found a definition for a weak symbol.
define void @ny.require_symbol(ptr %address, ptr %name, ptr %at) #2 {
entry:
  %is_missing = icmp eq ptr %address, null
  br i1 %is_missing, label %fail, label %done
fail:
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @ny.message.unlinked, ptr %name, ptr %at)
  call void @exit(i32 70)
  unreachable
done:
  ret void
}
