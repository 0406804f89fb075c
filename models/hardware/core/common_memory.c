/* Finds the memory that all ranks use, before any of their own is mapped. */
#include "models/hardware/core/model/reuse.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#define HEAP_REACH ((uint64_t)1 << 36)
#define LARGEST_GAP ((size_t)1 << 20)

static int note_library(struct dl_phdr_info *library, size_t size, void *range)
{
    uint64_t *ends = range;
    (void)size;
    for (int i = 0; i < library->dlpi_phnum && strchr(library->dlpi_name, '/') != NULL; i++) {
        const Elf64_Phdr *part = &library->dlpi_phdr[i];
        ends[0] = MIN(ends[0], library->dlpi_addr);
        ends[1] = MAX(ends[1], library->dlpi_addr + part->p_vaddr + part->p_memsz);
    }
    return 0;
}

/* Otherwise a rank's memory could come to lie there. */
static void fill_gaps(uint64_t start, uint64_t end)
{
    for (size_t bytes = LARGEST_GAP; bytes >= SMALL_PAGE_BYTES;) {
        void *filler = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if ((uintptr_t)filler < start || (uintptr_t)filler >= end + LARGEST_GAP) {
            munmap(filler, bytes);
            bytes /= 2;
        }
    }
}

/* The emulator's libraries lie side by side, and its heap grows upwards from the program break. The
 * environment lies above its stack. */
__attribute__((constructor)) static void find_common_memory(void)
{
    uint64_t ends[] = {UINT64_MAX, 0};
    dl_iterate_phdr(note_library, ends);
    fill_gaps(ends[0], ends[1]);
    common_memory[0] = (common_memory_t){ends[0], ends[1] - ends[0]};
#ifdef __SANITIZE_ADDRESS__
    common_memory[1] = (common_memory_t){0x500000000000, 0x140000000000}; /* its small blocks */
#else
    common_memory[1] = (common_memory_t){(uintptr_t)sbrk(0) - HEAP_REACH, 2 * HEAP_REACH};
#endif
    common_memory[2] = (common_memory_t){(uintptr_t)__builtin_frame_address(0), HEAP_REACH};
}
