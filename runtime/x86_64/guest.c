#include "runtime/x86_64/guest.h"

#include "models/hardware/core/model/reuse.h"

#include <asm/prctl.h>
#include <cpuid.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    BELOW_STAMPS = 1 << 20, /* the dispatcher's stack, and then the area */
    STACK_BYTES = 512 << 10
};

guest_area_t *guest;

extern const char guest_code_start[], guest_code_end[];

/* This is a function only so that its assembly can have operands. xsave takes x87, SSE, AVX and
 * AVX-512, which is all that the dispatcher's own code can change. */
__attribute__((used)) static void define_routines(void)
{
    __asm__ volatile(
        ".pushsection .text.guest, \"ax\"\n"
        ".irp name, guest_code_start, guest_code_end, guest_enter, guest_missed, guest_dispatch\n"
        "    .globl \\name; .hidden \\name\n"
        ".endr\n"
        "guest_code_start:\n"
        "guest_enter:\n"
        "    pop %%r10; mov %%r10, %%gs:%c[target]; mov %%gs:%c[count], %%r11\n"
        "    and $0xfff, %%r10d; add %%gs:%c[first_bucket], %%r10\n"
        "    jmp *%%gs:%c[buckets](,%%r10,8)\n"
        "guest_missed:\n"
        "    movq $0, %%gs:%c[exit]\n"
        "guest_dispatch:\n"
        "    mov %%r11, %%gs:%c[count]\n"
        "    lea -128(%%rsp), %%rsp; pushfq; cld\n" /* past the red zone */
        ".irp name, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rbx, rbx, rdx, rcx, rax\n"
        "    push %%\\name\n"
        ".endr\n"
        "    mov %%rsp, %%rbx; sub %[vectors], %%rsp; and $-64, %%rsp; mov %%rsp, %%rbp\n"
        ".irp word, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movq $0, 512 + 8 * \\word(%%rsp)\n"
        ".endr\n"
        "    mov $0xe7, %%eax; xor %%edx, %%edx; xsave64 (%%rsp); vzeroupper\n"
        "    movl $0x1f80, -8(%%rsp); ldmxcsr -8(%%rsp)\n"
        "1:  mov %%gs:%c[own_stack], %%rsp; mov %%rbx, %%rdi; call translator_dispatch\n"
        "    mov %%rbp, %%rsp; movzbl %%al, %%edi; movzbl %%al, %%eax\n"
        "    or %%gs:%c[deferred], %%rax; jz 2f\n"
        "    fninit; mov %%rbx, %%rsi; call translator_interrupt; jmp 1b\n"
        "2:  mov $0xe7, %%eax; xor %%edx, %%edx; xrstor64 (%%rsp); mov %%rbx, %%rsp\n"
        /* The place of rsp is passed over. */
        ".irp name, rax, rcx, rdx, rbx, rbp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n"
        "    pop %%\\name\n"
        ".endr\n"
        "    popfq; lea 128(%%rsp), %%rsp; mov %%gs:%c[count], %%r11; jmp *%%gs:%c[next]\n"
        "guest_code_end:\n"
        ".popsection"
        :
        : [target] "i"(GUEST_OFFSET(state.target)), [count] "i"(GUEST_OFFSET(state.count)),
          [first_bucket] "i"(GUEST_OFFSET(state.first_bucket)),
          [exit] "i"(GUEST_OFFSET(state.exit)), [buckets] "i"(GUEST_OFFSET(buckets)),
          [own_stack] "i"(GUEST_OFFSET(own_stack)), [next] "i"(GUEST_OFFSET(state.next)),
          [vectors] "i"(VECTOR_SAVE_BYTES), [deferred] "i"(GUEST_OFFSET(deferred_signals)));
}

/* Past any replacement of mmap(). */
static long map_stamps(size_t count)
{
    stamp_count = count;
    return syscall(SYS_mmap, NULL, BELOW_STAMPS + count * sizeof *line_stamps,
                   PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

size_t guest_address_space(void)
{
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return space.rlim_cur < data.rlim_cur ? space.rlim_cur : data.rlim_cur;
}

const char *guest_init(void)
{
    unsigned words[4] = {0};
    __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]);
    if ((words[1] & bit_BMI2) == 0) {
        return "a host whose processor has BMI2, as all have had since about 2015";
    }
    long start = guest_address_space() == SIZE_MAX ? map_stamps(MOST_STAMPS) : -1;
    start = start != -1 ? start : map_stamps(LEAST_STAMPS);
    if (start == -1) {
        return "5 GiB of address space, little of which takes memory; raise 'ulimit -v' and -d";
    }
    line_stamps = (uint32_t *)(start + BELOW_STAMPS); /* NOLINT(performance-no-int-to-ptr) */
    madvise(line_stamps, stamp_count * sizeof *line_stamps, MADV_NOHUGEPAGE);
    madvise(line_stamps, stamp_count * sizeof *line_stamps, MADV_DONTDUMP);
    guest = (guest_area_t *)(void *)line_stamps - 1;
    guest->dispatch = guest_dispatch;
    guest->own_stack = (char *)line_stamps - BELOW_STAMPS + STACK_BYTES;
    for (int i = 0; i < 2 * CODE_POSITIONS; i++) {
        guest->buckets[i] = guest_missed;
    }
    return syscall(SYS_arch_prctl, ARCH_SET_GS, line_stamps) == 0 ? NULL : "the gs register";
}

bool guest_is_on_own_stack(uintptr_t stack_pointer)
{
    return (uintptr_t)guest->own_stack - stack_pointer <= STACK_BYTES;
}

bool guest_is_routine(uintptr_t instruction_pointer)
{
    return instruction_pointer >= (uintptr_t)guest_code_start &&
           instruction_pointer < (uintptr_t)guest_code_end;
}
