; All that the library takes from libc and from LLVM. `frem` also becomes a call to libm's `fmod`.

declare ptr @calloc(i64, i64) #4
declare ptr @realloc(ptr, i64) #4
declare void @free(ptr) #4

declare ptr @memchr(ptr, i32, i64) #4
declare i32 @memcmp(ptr, ptr, i64) #4
declare ptr @memcpy(ptr, ptr, i64) #4
declare ptr @memmem(ptr, i64, ptr, i64) #4
declare ptr @memmove(ptr, ptr, i64) #4
declare ptr @memset(ptr, i32, i64) #4
declare void @qsort(ptr, i64, i64, ptr) #4
declare i32 @strcmp(ptr, ptr) #4
declare i64 @strlen(ptr) #4
declare ptr @strndup(ptr, i64) #4

declare i32 @dprintf(i32, ptr, ...) #4
declare i32 @snprintf(ptr, i64, ptr, ...) #4
declare double @strtod(ptr, ptr) #4
declare i64 @strtol(ptr, ptr, i32) #4

declare ptr @newlocale(i32, ptr, ptr) #4
declare i32 @towlower_l(i32, ptr) #4
declare i32 @towupper_l(i32, ptr) #4

declare i32 @clock_gettime(i32, ptr) #4
declare i32 @usleep(i32) #4
declare void @exit(i32) #4

declare i64 @llvm.fptosi.sat.i64.f64(double)
declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.ssub.with.overflow.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)
