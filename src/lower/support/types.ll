; The support library: what compiled programs call for anything larger than an instruction.
;
; The files of this folder and `abi/bridge.ll` are joined, this one first, into one module.
; A program is linked with only the helpers that it reaches. `docs/semantics.md` says what they do.
;
; A definition's header stays on one line, without linkage or parameter attributes, because the
; lowering reads signatures from the text. `%at` is always a C string naming a place in the MIR.

; A tag and 64 bits. Zeroed memory is null.
;
;   0 null      bits are 0             5 array   %ny.array*     10 future   %ny.future*
;   1 integer                          6 map     %ny.map*       11 console  bits are 0
;   2 bool      bits are 0 or 1        7 box     %ny.box*       12 foreign  a runtime handle
;   3 float     bits of the double     8 enum    %ny.enum*
;   4 string    %ny.string*            9 weak    %ny.value*
%ny.value = type { i64, i64 }

; Strings, arrays and maps all begin with their length, so one load serves the three.

; Length, bytes, spare. The bytes are valid UTF-8, never change, and have no terminator.
; `spare` counts the free bytes after the end that this header alone may append into.
%ny.string = type { i64, ptr, i64 }

; Length, elements, capacity, and whether its text is being written (to notice a cycle).
%ny.array = type { i64, ptr, i64, i8 }

; Length, entries, capacity (a power of two).
%ny.map = type { i64, ptr, i64 }

; Key (a %ny.string), its hash, value. A free entry is all zeros.
%ny.entry = type { ptr, i64, %ny.value }

; Name, field count, field names. Names are pointers to %ny.string.
%ny.class = type { ptr, i64, ptr }

; Class, a map of undeclared fields (null until one is set), a slot for each declared field.
%ny.box = type { ptr, ptr, [0 x %ny.value] }

; Enum name, variant name, variant tag, payload.
%ny.enum = type { ptr, ptr, i64, %ny.value }

; Result, and the time from which it is ready, in microseconds of the monotonic clock.
%ny.future = type { %ny.value, i64 }

; Every build compiles the helpers that it uses, so only those that repay it are optimised.

; A fast path, to be inlined. Where the caller knows a kind, the other branches fold away.
attributes #0 = { inlinehint nounwind }
; Hot, but too large to copy into every caller.
attributes #1 = { noinline nounwind }
; Rarely hot, or spends its time in libc.
attributes #2 = { noinline nounwind optnone }
; Stops the program.
attributes #3 = { cold noinline noreturn nounwind optnone }
; Declared here, defined elsewhere.
attributes #4 = { nounwind }

; Storing an element or a field cannot change a length or a pointer to storage. Saying so lets
; the optimiser keep those in registers through a loop. `!0` marks headers and `!1` values.
!0 = !{!2, !2, i64 0}
!1 = !{!3, !3, i64 0}
!2 = !{!"ny.header", !4, i64 0}
!3 = !{!"ny.value", !4, i64 0}
!4 = !{!"ny.memory"}
