#include "models/engine/containers/pool.h"

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

/* A small run takes no huge page, which takes longer to clear than its few ordinary ones. */
#define FIRST_SLAB_BYTES ((size_t)256 << 10)

/* Larger blocks come from malloc, and all do where AddressSanitizer is to watch them. */
#ifdef __SANITIZE_ADDRESS__
#define SIZE_CLASSES 1
#else
#define SIZE_CLASSES 24
#endif

typedef struct spare {
    struct spare *next;
} spare_t;

static struct {
    char *next;
    size_t bytes_left;
    spare_t *spares[SIZE_CLASSES]; /* by their number of cache lines */
} pool;

static size_t lines_of(size_t bytes)
{
    return (bytes + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES;
}

G_GNUC_NO_INLINE static void add_slab(size_t least_bytes)
{
    size_t alignment =
        pool.next == NULL && least_bytes <= FIRST_SLAB_BYTES ? FIRST_SLAB_BYTES : HUGE_PAGE_BYTES;
    pool.bytes_left = (least_bytes / alignment + 4) * alignment;
    pool.next = g_malloc0(pool.bytes_left + alignment);
    pool.next += -(uintptr_t)pool.next % alignment;
    madvise(pool.next, pool.bytes_left, MADV_HUGEPAGE);
}

void *pool_keep(size_t bytes)
{
    bytes = lines_of(bytes) * CACHE_LINE_BYTES;
    if (bytes > pool.bytes_left) {
        add_slab(bytes);
    }
    pool.bytes_left -= bytes;
    pool.next += bytes;
    return pool.next - bytes;
}

void *pool_take(size_t bytes)
{
    size_t lines = lines_of(bytes);
    if (lines >= SIZE_CLASSES) {
        return g_malloc(bytes);
    }
    spare_t *spare = pool.spares[lines];
    if (spare == NULL) {
        return pool_keep(bytes);
    }
    pool.spares[lines] = spare->next;
    return spare;
}

void pool_give(void *block, size_t bytes)
{
    size_t lines = lines_of(bytes);
    if (lines >= SIZE_CLASSES) {
        g_free(block);
        return;
    }
    spare_t *spare = block;
    spare->next = pool.spares[lines];
    pool.spares[lines] = spare;
}
