/* The system calls that change what the translator relies on: memory maps and signal handlers. */
#include "runtime/translator/internal.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static void note_mapping(uint64_t start, uint64_t bytes, uint64_t protection)
{
    traces_drop(start, start + bytes);
    page_faults_clear(meter_page_faults(), start, start + bytes);
    if (protection != PROT_NONE) {
        page_faults_watch(meter_page_faults(), start, start + bytes);
    }
}

static void note_unmapping(uint64_t start, uint64_t bytes)
{
    traces_drop(start, start + bytes);
    page_faults_forget(meter_page_faults(), start, start + bytes);
}

/* The pages that it had are moved, and only the rest is new. */
static void note_remapping(uint64_t from, uint64_t had, uint64_t to, uint64_t bytes)
{
    if (to != from) {
        note_unmapping(from, had);
        note_mapping(to, bytes, PROT_NONE);
    }
    if (bytes > had) {
        note_mapping(to + had, bytes - had, PROT_WRITE);
    }
}

static void note(uint64_t number, const uint64_t *arguments, uint64_t result)
{
    uint64_t start = arguments[0];
    uint64_t bytes = arguments[1];
    if (number == SYS_mmap) {
        note_mapping(result, bytes, arguments[2]);
    } else if (number == SYS_munmap) {
        note_unmapping(start, bytes);
    } else if (number == SYS_mremap) {
        note_remapping(start, bytes, result, arguments[2]);
    } else if (number == SYS_madvise && arguments[2] == MADV_DONTNEED) {
        note_mapping(start, bytes, PROT_WRITE);
    } else if (number == SYS_mprotect || number == SYS_pkey_mprotect) {
        traces_drop(start, start + bytes);
        if ((arguments[2] & PROT_WRITE) != 0) {
            page_faults_watch(meter_page_faults(), start, start + bytes);
        }
    }
}

bool system_call_make(uint64_t *registers)
{
    system_call_t call = registers_system_call(registers);
    const uint64_t *arguments = call.arguments;
    uint64_t number = call.number;
    if (call.takes_guest_register) {
        translator_host.fail("the program sets the gs register, which counting its computation "
                             "needs; set cpu.model to measured or none");
    }
    long result = 0;
    switch (number) {
    case SYS_mmap:
    case SYS_munmap:
    case SYS_mremap:
    case SYS_madvise:
    case SYS_mprotect:
    case SYS_pkey_mprotect:
        result = syscall((long)number, arguments[0], arguments[1], arguments[2], arguments[3],
                         arguments[4], arguments[5]);
        break;
    case SYS_rt_sigaction:
        /* NOLINTBEGIN(performance-no-int-to-ptr): they were passed in registers */
        result =
            signals_set_action((int)arguments[0], (const void *)arguments[1], (void *)arguments[2]);
        /* NOLINTEND(performance-no-int-to-ptr) */
        break;
    default:
        return false;
    }
    registers_set_result(registers, result != -1 ? result : -errno);
    if (result != -1) {
        note(number, arguments, (uint64_t)result);
    }
    return true;
}

bool system_call_clones(uint64_t number)
{
    return number == SYS_clone || number == SYS_clone3 || number == SYS_fork || number == SYS_vfork;
}
