/* Every PE has the same list of segments, so an address is a place in that list and an offset. */
#include "models/libraries/shmem/symmetric.h"

#include "models/libraries/shmem/pe.h"

#include <string.h>
#include <sys/mman.h>

/* Only address space: a page takes memory once it is used. */
#define USUAL_HEAP_BYTES ((size_t)1 << 36)
#define ALL_USUAL_HEAPS_BYTES ((size_t)1 << 44)
#define ALL_HEAPS_MOST_BYTES 0x1p47

enum {
    SEGMENT_HEAP,
    SEGMENT_LIBRARY_SYNC /* and then the program's, and from first_block on any blocks */
};

static const symmetric_user_t shmem = {pe_fail, "shmem_malloc"};

static GArray **segments_of_pe;
static guint first_block;

static segment_t *segment_at(int pe, guint position)
{
    return &g_array_index(segments_of_pe[pe], segment_t, position);
}

static void add_segment(int pe, segment_t segment)
{
    g_array_append_val(segments_of_pe[pe], segment);
}

/* Such as "512M", "1.5g" or "64MB". */
static size_t parse_size(const char *variable)
{
    static const char prefixes[] = "kmgt";
    char *rest = NULL;
    double bytes = g_ascii_strtod(g_getenv(variable), &rest);
    const char *prefix = *rest != '\0' ? strchr(prefixes, g_ascii_tolower(*rest)) : NULL;
    if (prefix != NULL) {
        bytes *= (double)((size_t)1 << 10 * (prefix - prefixes + 1));
        rest += rest[1] == 'i' ? 2 : 1;
    }
    if (!(bytes >= 1) || (*rest != '\0' && g_ascii_strcasecmp(rest, "b") != 0)) {
        pe_fail("%s is '%s'; give a size such as 512M or 2G", variable, g_getenv(variable));
    }
    return (size_t)MIN(bytes, ALL_HEAPS_MOST_BYTES);
}

static size_t heap_bytes(void)
{
    static const char *const variables[] = {"SHMEM_SYMMETRIC_SIZE", "SMA_SYMMETRIC_SIZE"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        if (g_getenv(variables[i]) != NULL) {
            return parse_size(variables[i]);
        }
    }
    return MIN(USUAL_HEAP_BYTES, ALL_USUAL_HEAPS_BYTES / (size_t)job_size());
}

/* One mapping for all, since the kernel limits their number. */
static void add_heaps(void)
{
    size_t bytes = heap_bytes();
    size_t spacing = (bytes / SYMMETRIC_HEAP_ALIGNMENT + 1) * SYMMETRIC_HEAP_ALIGNMENT;
    size_t total = spacing * (size_t)job_size() + SYMMETRIC_HEAP_ALIGNMENT;
    char *start = (double)spacing * job_size() >= ALL_HEAPS_MOST_BYTES
                      ? MAP_FAILED
                      : mmap(NULL, total, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        pe_fail("the host has no address space for %d heaps of %zu bytes; set "
                "SHMEM_SYMMETRIC_SIZE lower",
                job_size(), bytes);
    }
    madvise(start, total, MADV_NOHUGEPAGE);
    madvise(start, total, MADV_DONTDUMP);
    start += -(uintptr_t)start % SYMMETRIC_HEAP_ALIGNMENT;
    for (int pe = 0; pe < job_size(); pe++) {
        add_segment(pe, (segment_t){start + (size_t)pe * spacing, bytes, true});
    }
}

void symmetric_init(const shmem_hooks_t *hooks)
{
    if (segments_of_pe != NULL) {
        return;
    }
    segments_of_pe = g_new(GArray *, (size_t)job_size());
    for (int pe = 0; pe < job_size(); pe++) {
        segments_of_pe[pe] = g_array_new(FALSE, FALSE, sizeof(segment_t));
    }
    add_heaps();
    for (int pe = 0; pe < job_size(); pe++) {
        size_t bytes = SHMEM_SYNC_SIZE * sizeof(long);
        add_segment(pe, (segment_t){g_malloc0(bytes), bytes, true});
    }
    hooks->list_segments(add_segment);
    first_block = segments_of_pe[0]->len;
}

void symmetric_add_blocks(char *first, size_t spacing, size_t bytes)
{
    for (int pe = 0; pe < job_size(); pe++) {
        add_segment(pe, (segment_t){first + (size_t)pe * spacing, bytes, true});
    }
}

void symmetric_remove_blocks(const char *first)
{
    guint position = first_block;
    while (segment_at(0, position)->start != first) {
        position++;
    }
    for (int pe = 0; pe < job_size(); pe++) {
        g_array_remove_index_fast(segments_of_pe[pe], position);
    }
}

segment_t symmetric_heap(void)
{
    return *segment_at(pe_self(), SEGMENT_HEAP);
}

long *symmetric_library_sync(void)
{
    return (long *)(void *)segment_at(pe_self(), SEGMENT_LIBRARY_SYNC)->start;
}

static bool locate(const volatile void *address, guint *position, size_t *offset)
{
    for (*position = 0; *position < segments_of_pe[pe_self()]->len; ++*position) {
        const segment_t *segment = segment_at(pe_self(), *position);
        *offset = (uintptr_t)address - (uintptr_t)segment->start;
        if (*offset < segment->bytes) {
            return true;
        }
    }
    return false;
}

bool symmetric_contains(const void *address)
{
    return locate(address, &(guint){0}, &(size_t){0});
}

/* Messages give no addresses, which would differ from run to run. */
void *symmetric_translate(const symmetric_user_t *user, const char *argument,
                          const volatile void *address, size_t bytes, int pe, bool writes)
{
    guint position = 0;
    size_t offset = 0;
    if (bytes == 0) {
        return NULL;
    }
    if (!locate(address, &position, &offset)) {
        user->fail("%s is %s; use a global or static variable, or memory from %s", argument,
                   address == NULL ? "a null pointer" : "not symmetric", user->allocator);
    }
    const segment_t *segment = segment_at(pe, position);
    if (writes && !segment->is_writable) {
        user->fail("%s is constant, so it cannot be written", argument);
    }
    if (bytes > segment->bytes - offset) {
        user->fail("%zu bytes at %s run %zu past the end of %s", bytes, argument,
                   bytes - (segment->bytes - offset),
                   position == SEGMENT_HEAP ? "the symmetric heap"
                   : position < first_block ? "the global variables"
                                            : "its block");
    }
    return segment->start + offset;
}

const void *symmetric_to_read(const char *argument, const void *address, size_t bytes, int pe)
{
    return symmetric_translate(&shmem, argument, address, bytes, pe, false);
}

void *symmetric_to_write(const char *argument, const volatile void *address, size_t bytes, int pe)
{
    return symmetric_translate(&shmem, argument, address, bytes, pe, true);
}
