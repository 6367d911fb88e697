// The little of Linux's C library that is used. With these declared here, any target can be built
// without its headers. They hold for glibc and musl, on x86-64 and AArch64.

#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

void *memchr(const void *bytes, int byte, size_t length);
void *memmem(const void *bytes, size_t length, const void *needle, size_t needle_length);
int memcmp(const void *a, const void *b, size_t length);
void *memcpy(void *to, const void *from, size_t length);
void *memmove(void *to, const void *from, size_t length);
void *memset(void *bytes, int byte, size_t length);
size_t strlen(const char *text);
int strcmp(const char *a, const char *b);
char *strstr(const char *text, const char *needle);
char *strchr(const char *text, int byte);

void *realloc(void *memory, size_t size);
void free(void *memory);
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
char *getenv(const char *name);
int setenv(const char *name, const char *value, int replaces);
_Noreturn void exit(int status);
_Noreturn void _exit(int status);

double fmod(double a, double b);
double strtod(const char *text, char **end);
long strtol(const char *text, char **end, int base);
int snprintf(char *buffer, size_t size, const char *format, ...);

extern struct Stream *stdin;
long getline(char **line, size_t *room, struct Stream *stream);
int feof(struct Stream *stream);

enum { STDOUT = 1, STDERR = 2 };
int dprintf(int file, const char *format, ...);
int vdprintf(int file, const char *format, va_list arguments);
long write(int file, const void *bytes, size_t length);

enum { O_RDONLY = 0, O_WRONLY = 1, O_CREAT = 0x40, O_TRUNC = 0x200, O_APPEND = 0x400, O_CLOEXEC = 0x80000 };
int open(const char *path, int flags, ...);
long read(int file, void *bytes, size_t length);
int close(int file);
enum { F_OK = 0, R_OK = 4 };
int access(const char *path, int mode);
long readlink(const char *path, char *target, size_t size);
int *__errno_location(void);
char *strerror(int error);

// A `dl_phdr_info`, as far as its name.
typedef struct {
    uintptr_t address;
    const char *name;
} LoadedObject;

enum { RTLD_LAZY = 1, RTLD_NOLOAD = 4 };
int dl_iterate_phdr(int (*visit)(LoadedObject *object, size_t size, void *data), void *data);
void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *symbol);

enum { SC_PAGESIZE = 30, SC_PHYS_PAGES = 85 };
long sysconf(int name);

enum { PROT_NONE = 0, PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS = 0x22, MADV_DONTNEED = 4, MADV_HUGEPAGE = 14 };
#define MAP_FAILED ((void *)-1)
void *mmap(void *address, size_t length, int protection, int flags, int file, long offset);
int munmap(void *address, size_t length);
int mprotect(void *address, size_t length, int protection);
int madvise(void *address, size_t length, int advice);

enum { CLOCK_REALTIME = 0, CLOCK_MONOTONIC = 1 };
struct timespec {
    int64_t seconds;
    int64_t nanoseconds;
};
int clock_gettime(int clock, struct timespec *time);
int nanosleep(const struct timespec *duration, struct timespec *remaining);

enum { RLIMIT_STACK = 3 };
struct rlimit {
    uint64_t current;
    uint64_t most;
};
int getrlimit(int resource, struct rlimit *limit);
int setrlimit(int resource, const struct rlimit *limit);

// A `pthread_attr_t`, or more.
typedef struct {
    uint64_t opaque[8];
} ThreadAttributes;

int pthread_attr_init(ThreadAttributes *attributes);
int pthread_attr_setstacksize(ThreadAttributes *attributes, size_t size);
int pthread_create(uintptr_t *thread, const ThreadAttributes *attributes, void *(*start)(void *), void *argument);
int pthread_join(uintptr_t thread, void **result);

#define SIG_IGN ((void (*)(int))1)
void (*signal(int signal, void (*handler)(int)))(int);

enum { SIGSEGV = 11, SIGPIPE = 13, SA_SIGINFO = 4, SA_ONSTACK = 0x08000000 };
#define SA_RESETHAND 0x80000000u

typedef struct {
    int signal;
    int error;
    // Positive if the processor raised the signal.
    int code;
    char *address;
} SignalInfo;

// A `ucontext_t`, as far as its stack pointer.
typedef struct {
#ifdef __x86_64__
    char before[160];
#else
    char before[432];
#endif
    char *stack_pointer;
} SignalContext;

struct sigaction {
    void (*handler)(int signal, SignalInfo *info, SignalContext *context);
    uint64_t mask[16];
    unsigned flags;
    void *restorer;
};

typedef struct {
    void *memory;
    int flags;
    size_t size;
} SignalStack;

int sigaction(int signal, const struct sigaction *action, struct sigaction *old);
int sigaltstack(const SignalStack *stack, SignalStack *old);
int raise(int signal);
