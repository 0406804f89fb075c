/* The symmetric heap, by first fit. Every PE would make the same choices, so the first to reach a
 * call makes them for all, and the others check that they ask for the same. Each call costs a
 * barrier, and shmem_realloc two and a copy if the block moves. */
#include "models/libraries/shmem/active_set.h"
#include "models/libraries/shmem/symmetric.h"

#define NO_BLOCK SIZE_MAX
#define LEAST_ALIGNMENT _Alignof(max_align_t)

typedef struct block {
    size_t offset, bytes;
} block_t;

/* Gives up one block, or none, for another of that size, or none. */
typedef struct request {
    size_t old_offset, bytes, alignment;
} request_t;

typedef struct decision {
    request_t request;
    int pe;
    const char *call;
    size_t offset, bytes_to_move;
} decision_t;

static struct {
    GArray *blocks; /* in order of offset */
    bool has_holes;
    unsigned long decisions, *calls_of_pe;
    decision_t last; /* the barrier in each call keeps PEs from needing an earlier one */
} heap;

static block_t *block_at(guint position)
{
    return &g_array_index(heap.blocks, block_t, position);
}

static size_t end_of_room_before(guint position)
{
    return position < heap.blocks->len ? block_at(position)->offset : symmetric_heap().bytes;
}

static size_t allocate(size_t bytes, size_t alignment)
{
    for (guint i = heap.has_holes ? 0 : heap.blocks->len; i <= heap.blocks->len; i++) {
        size_t offset = i > 0 ? block_at(i - 1)->offset + block_at(i - 1)->bytes : 0;
        offset += -offset % alignment;
        if (offset <= end_of_room_before(i) && bytes <= end_of_room_before(i) - offset) {
            g_array_insert_vals(heap.blocks, i, &(block_t){offset, bytes}, 1);
            return offset;
        }
    }
    return NO_BLOCK;
}

static int compare_offsets(const void *first, const void *second)
{
    size_t a = ((const block_t *)first)->offset;
    size_t b = ((const block_t *)second)->offset;
    return (a > b) - (a < b);
}

static guint position_of(size_t offset)
{
    guint position = 0;
    if (!g_array_binary_search(heap.blocks, &(block_t){offset, 0}, compare_offsets, &position)) {
        pe_fail("ptr is not the start of a block of the symmetric heap, or has been freed");
    }
    return position;
}

static void release(size_t offset)
{
    guint position = position_of(offset);
    g_array_remove_index(heap.blocks, position);
    heap.has_holes = heap.has_holes || position < heap.blocks->len;
}

static decision_t decide(request_t request)
{
    decision_t decision = {request, pe_self(), pe_call(), NO_BLOCK, 0};
    if (request.old_offset == NO_BLOCK) {
        decision.offset = request.bytes > 0 ? allocate(request.bytes, request.alignment) : NO_BLOCK;
        return decision;
    }
    guint position = position_of(request.old_offset);
    if (request.bytes == 0) {
        release(request.old_offset);
    } else if (request.bytes <= end_of_room_before(position + 1) - request.old_offset) {
        heap.has_holes = heap.has_holes || request.bytes < block_at(position)->bytes;
        block_at(position)->bytes = request.bytes;
        decision.offset = request.old_offset;
    } else {
        size_t old_bytes = block_at(position)->bytes;
        decision.offset = allocate(request.bytes, request.alignment);
        if (decision.offset != NO_BLOCK) {
            decision.bytes_to_move = old_bytes;
            release(request.old_offset);
        }
    }
    return decision;
}

static void check_agreement(request_t request)
{
    const decision_t *first = &heap.last;
    if (heap.calls_of_pe[pe_self()] != heap.decisions) {
        pe_fail("PE %d has made more calls on the heap; every PE must make each one", first->pe);
    }
    if (request.old_offset != first->request.old_offset) {
        pe_fail("PE %d called %s for another block; every PE must make the same call", first->pe,
                first->call);
    }
    if (request.bytes != first->request.bytes) {
        pe_fail("it asks for %zu bytes, but PE %d for %zu; every PE must ask for the same",
                request.bytes, first->pe, first->request.bytes);
    }
    if (request.alignment != first->request.alignment) {
        pe_fail("it aligns to %zu bytes, but PE %d to %zu; every PE must ask for the same",
                request.alignment, first->pe, first->request.alignment);
    }
}

static void *change(void *old, size_t bytes, size_t alignment, void (*meet)(void))
{
    segment_t own = symmetric_heap();
    if (heap.blocks == NULL) {
        heap.blocks = g_array_new(FALSE, FALSE, sizeof(block_t));
        heap.calls_of_pe = g_new0(unsigned long, (size_t)job_size());
    }
    size_t old_offset = MIN((uintptr_t)old - (uintptr_t)own.start, own.bytes);
    request_t request = {old != NULL ? old_offset : NO_BLOCK, bytes, alignment};
    if (++heap.calls_of_pe[pe_self()] > heap.decisions) {
        heap.decisions++;
        heap.last = decide(request);
    }
    check_agreement(request);
    decision_t decision = heap.last;
    meet();
    if (decision.bytes_to_move > 0) {
        remote_copy(rank_self(), own.start + decision.offset, own.start + old_offset,
                    decision.bytes_to_move);
        meet();
    }
    return decision.offset != NO_BLOCK ? own.start + decision.offset : NULL;
}

static void *allocate_aligned(size_t alignment, size_t bytes)
{
    if (alignment == 0 || (alignment & (alignment - 1)) != 0 ||
        alignment > SYMMETRIC_HEAP_ALIGNMENT) {
        pe_fail("the alignment is %zu; give a power of two up to %zu", alignment,
                SYMMETRIC_HEAP_ALIGNMENT);
    }
    return change(NULL, bytes, MAX(alignment, LEAST_ALIGNMENT), barrier_of_all);
}

#define DEFINE_HEAP_CALLS(malloc_name, align_name, realloc_name, free_name)                        \
    void *malloc_name(size_t size)                                                                 \
    {                                                                                              \
        PE_ENTER();                                                                                \
        return allocate_aligned(LEAST_ALIGNMENT, size);                                            \
    }                                                                                              \
    void *align_name(size_t alignment, size_t size)                                                \
    {                                                                                              \
        PE_ENTER();                                                                                \
        return allocate_aligned(alignment, size);                                                  \
    }                                                                                              \
    void *realloc_name(void *ptr, size_t size)                                                     \
    {                                                                                              \
        PE_ENTER();                                                                                \
        return change(ptr, size, LEAST_ALIGNMENT, barrier_of_all);                                 \
    }                                                                                              \
    void free_name(void *ptr)                                                                      \
    {                                                                                              \
        PE_ENTER();                                                                                \
        if (ptr != NULL) {                                                                         \
            change(ptr, 0, LEAST_ALIGNMENT, barrier_of_all);                                       \
        }                                                                                          \
    }

DEFINE_HEAP_CALLS(shmem_malloc, shmem_align, shmem_realloc, shmem_free)
DEFINE_HEAP_CALLS(shmalloc, shmemalign, shrealloc, shfree)

void *shmemx_malloc_untimed(size_t size)
{
    PE_ENTER();
    return change(NULL, size, LEAST_ALIGNMENT, pe_meet_all);
}
