/* One reservation of address space, so that telling a blank address takes one comparison. */
#include "models/hardware/node/blank.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define RESERVED_BYTES ((size_t)1 << 40)
#define PAGE_BYTES ((size_t)4096)

static char *start;
static size_t used;

void *blank_allocate(size_t bytes)
{
    if (start == NULL) {
        void *reserved = mmap(NULL, RESERVED_BYTES, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        start = reserved != MAP_FAILED ? reserved : NULL;
    }
    if (start == NULL || bytes >= RESERVED_BYTES - used) {
        return NULL;
    }
    char *memory = start + used;
    size_t whole_pages = (bytes / PAGE_BYTES + 1) * PAGE_BYTES;
    if (mprotect(memory, whole_pages, PROT_READ | PROT_WRITE) != 0) {
        return NULL;
    }
    used += whole_pages;
    return memory;
}

bool blank_contains(const void *address)
{
    return (uintptr_t)address - (uintptr_t)start < used;
}

void payload_move(void *to, const void *from, size_t bytes)
{
    if (bytes > 0 && !blank_contains(to) && !blank_contains(from)) {
        memmove(to, from, bytes);
    }
}
