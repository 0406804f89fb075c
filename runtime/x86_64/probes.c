#include "runtime/x86_64/probes.h"

#define VECTORS                                                                                    \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",       \
        "xmm11", "xmm12"

/* The text has twelve operations. All vector registers start with the ordinary numbers below. */
#define PROBE(name, twelve, ending)                                                                \
    void name(long count)                                                                          \
    {                                                                                              \
        __asm__ volatile(".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\n"                      \
                         "movupd (%1), %%xmm\\r\n.endr\n"                                          \
                         "mov $1000003, %%ecx; mov %%rcx, %%rax\n"                                 \
                         ".p2align 6\n1: .rept 32\n" twelve "\n.endr\n"                            \
                         "sub %2, %0; jg 1b\n" ending                                              \
                         : "+r"(count)                                                             \
                         : "r"(numbers), "i"(PROBE_STEP)                                           \
                         : "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", VECTORS,   \
                           "cc", "memory");                                                        \
    }
#define TWELVE(text) ".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" text "\n.endr"
#define SIX(text) ".irp r, 8, 9, 10, 11, 12, 13\n" text "\n.endr\n"

static _Alignas(64) double numbers[32] = {1.0000000001, 1.0000000001};

__asm__(".pushsection .text; .p2align 6; return_at_once: ret; .popsection");

static probe_t multiplies_16, multiplies_32, multiplies_64, divides_16, divides_32, divides_64;

PROBE(probe_add_chain, TWELVE("add %%rcx, %%rax"), "")
PROBE(probe_float_add_chain, TWELVE("addsd %%xmm12, %%xmm0"), "")
PROBE(probe_float_multiply_chain, TWELVE("mulsd %%xmm12, %%xmm0"), "")
PROBE(probe_integer_divide_chain, TWELVE("bts $47, %%rax; xor %%edx, %%edx; div %%rcx"), "")
PROBE(probe_forwarding_chain, TWELVE("mov %%rax, 64(%1); mov 64(%1), %%rax; add %%rcx, %%rax"), "")
PROBE(probe_mixture,
      ".irp r, 8, 9, 10\n add %%rcx, %%r\\r; mov (%1), %%edx; mov %%ecx, %%eax; por %%xmm12, "
      "%%xmm\\r\n.endr",
      "")
PROBE(probe_adds, SIX("add %%rcx, %%r\\r") SIX("add %%rcx, %%r\\r"), "")
PROBE(probe_loads, TWELVE("movsd 8 * \\r(%1), %%xmm\\r"), "")
PROBE(probe_stores, TWELVE("movsd %%xmm12, 64 + 8 * \\r(%1)"), "")
PROBE(probe_multiplies_and_adds,
      SIX("vmulpd %%xmm12, %%xmm12, %%xmm0; vaddpd %%xmm12, %%xmm12, %%xmm1"), "")
PROBE(probe_vector_mixture,
      ".irp r, 0, 3, 6\n movapd %%xmm12, %%xmm\\r; mulpd %%xmm12, %%xmm\\r; shufpd $1, %%xmm12, "
      "%%xmm\\r; addpd %%xmm12, %%xmm\\r; unpckhpd %%xmm12, %%xmm\\r\n.endr",
      "")
PROBE(probe_calls, TWELVE("call return_at_once"), "")
PROBE(multiplies_16, TWELVE("mulpd %%xmm12, %%xmm\\r"), "")
PROBE(multiplies_32, TWELVE("vmulpd %%ymm12, %%ymm12, %%ymm\\r"), "vzeroupper")
PROBE(multiplies_64, TWELVE("vmulpd %%zmm12, %%zmm12, %%zmm\\r"), "vzeroupper")
PROBE(divides_16, TWELVE("divpd %%xmm12, %%xmm\\r"), "")
PROBE(divides_32, "vbroadcastsd (%1), %%ymm12\n" TWELVE("vdivpd %%ymm12, %%ymm12, %%ymm\\r"),
      "vzeroupper")
PROBE(divides_64, "vbroadcastsd (%1), %%zmm12\n" TWELVE("vdivpd %%zmm12, %%zmm12, %%zmm\\r"),
      "vzeroupper")

static bool has_width(int width)
{
    return width == 0 ||
           (width == 1 ? __builtin_cpu_supports("avx") : __builtin_cpu_supports("avx512f"));
}

probe_t *probe_multiplies(int width)
{
    return has_width(width) ? (probe_t *[]){multiplies_16, multiplies_32, multiplies_64}[width]
                            : NULL;
}

probe_t *probe_divides(int width)
{
    return has_width(width) ? (probe_t *[]){divides_16, divides_32, divides_64}[width] : NULL;
}

bool probe_has_fma(void)
{
    return __builtin_cpu_supports("fma");
}

void probe_branches(const unsigned char *bytes, long count)
{
    __asm__ volatile(".p2align 6\n1: cmpb $0, -1(%1,%0); je 2f; nop\n2: dec %0; jnz 1b"
                     : "+r"(count)
                     : "r"(bytes)
                     : "cc", "memory");
}

/* It jumps into a row of no-operations, `gap` from their end. */
void probe_window(void **chains[2], int gap, long count)
{
    __asm__ volatile("lea 3f(%%rip), %%rax; sub %3, %%rax\n"
                     "1: mov (%0), %0; xchg %0, %1; jmp *%%rax\n"
                     ".rept %c4\n xchg %%ax, %%ax\n.endr\n"
                     "3: dec %2; jnz 1b"
                     : "+&r"(chains[0]), "+&r"(chains[1]), "+&r"(count)
                     : "r"(2L * gap), "i"(PROBE_MOST_GAP)
                     : "rax", "cc", "memory");
}

/* One access a line shows how fast lines come, whatever the width of the vectors. */
#define WALK(part, other, text)                                                                    \
    size_t at = 0;                                                                                 \
    const char *start = memory;                                                                    \
    __asm__ volatile("1: " text "\n add $64, %0; cmp %6, %0; jb 1b"                                \
                     : "+&r"(at)                                                                   \
                     : "r"(start), "r"(start + (part)), "r"(start + 2 * (part)),                   \
                       "r"(start + 3 * (part)), "r"(other), "r"(part)                              \
                     : "xmm0", "cc", "memory")
#define IN_FOUR(text) ".irp part, %1, %2, %3, %4\n" text "\n.endr\n"

void probe_read_in_order(const void *memory, size_t bytes)
{
    WALK(bytes, start, "movapd (%1,%0), %%xmm0");
}

void probe_read(const void *memory, size_t bytes)
{
    WALK(bytes / 4, start, IN_FOUR("movapd (\\part,%0), %%xmm0"));
}

void probe_update(void *memory, size_t bytes)
{
    WALK(bytes / 4, start, IN_FOUR("movapd (\\part,%0), %%xmm0; movapd %%xmm0, (\\part,%0)"));
}

void probe_read_beside(const void *memory, const void *other, size_t bytes)
{
    WALK(bytes / 4, other,
         IN_FOUR("movapd (\\part,%0), %%xmm0") ".irp line, 0, 1, 2, 3, 4, 5, 6, 7\n"
                                               "movapd 64 * \\line(%5,%0,8), %%xmm0\n.endr");
}
