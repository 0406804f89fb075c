/* Calls in which the kernel writes to the program's memory. It fails on a read-only page and raises
 * no fault, so the pages are opened first. */
#include "cape_sim/runtime/tracker.h"
#include "runtime/libc/common/replace.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/utsname.h>

/* On x86-64 each argument has a register of its own, so one signature passes on any of these calls.
 * It is named only to the assembler, since the C library declares another. */
typedef union argument {
    void *pointer;
    size_t size;
    unsigned count;
} argument_t;

typedef long call_t(argument_t a, argument_t b, argument_t c, argument_t d, argument_t e,
                    argument_t f);

#define PREPARE(name, preparation)                                                                 \
    EXPORT call_t prepared_##name __asm__(#name);                                                  \
    long prepared_##name(argument_t a, argument_t b, argument_t c, argument_t d, argument_t e,     \
                         argument_t f)                                                             \
    {                                                                                              \
        static call_t *real;                                                                       \
        if (real == NULL) {                                                                        \
            *(void **)&real = dlsym(RTLD_NEXT, #name);                                             \
        }                                                                                          \
        preparation;                                                                               \
        return real(a, b, c, d, e, f);                                                             \
    }
#define FILLS(name, buffer, bytes) PREPARE(name, tracker_expect_write((buffer).pointer, bytes))

/* With _FILE_OFFSET_BITS=64 a program calls the second. */
#define FILLS_64(name, buffer, bytes) FILLS(name, buffer, bytes) FILLS(name##64, buffer, bytes)

static void expect_pieces(const struct iovec *pieces, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        tracker_expect_write(pieces[i].iov_base, pieces[i].iov_len);
    }
}

FILLS(read, b, c.size)
FILLS_64(pread, b, c.size)
PREPARE(readv, expect_pieces(b.pointer, c.count))
PREPARE(preadv, expect_pieces(b.pointer, c.count))
FILLS(fread, a, (b.size * c.size))
FILLS(fread_unlocked, a, (b.size * c.size))
FILLS(recv, b, c.size)
FILLS(poll, a, b.size * sizeof(struct pollfd))
FILLS(pipe, a, 2 * sizeof(int))
FILLS(pipe2, a, 2 * sizeof(int))

FILLS_64(stat, b, sizeof(struct stat))
FILLS_64(fstat, b, sizeof(struct stat))
FILLS_64(lstat, b, sizeof(struct stat))
FILLS_64(fstatat, c, sizeof(struct stat))
FILLS(getcwd, a, b.size)
FILLS(readlink, b, c.size)

FILLS(wait, a, sizeof(int))
FILLS(waitpid, b, sizeof(int))
FILLS(getrandom, a, b.size)
FILLS(getentropy, a, b.size)
FILLS_64(getrlimit, b, sizeof(struct rlimit))
FILLS(sched_getaffinity, c, b.size)
FILLS(sysinfo, a, sizeof(struct sysinfo))
FILLS(times, a, sizeof(struct tms))
FILLS(uname, a, sizeof(struct utsname))

/* With _FORTIFY_SOURCE. */
FILLS(__read_chk, b, c.size)
FILLS(__pread_chk, b, c.size)
FILLS(__pread64_chk, b, c.size)
FILLS(__fread_chk, a, (c.size * d.size))
FILLS(__recv_chk, b, c.size)
FILLS(__getcwd_chk, a, b.size)
FILLS(__readlink_chk, b, c.size)
