/* The memory that a window exposes, and where in it an access falls. */
#include "models/libraries/mpi/rma/window.h"

typedef struct region {
    MPI_Aint first, end;
} region_t;

/* Regions that overlap compare as equal. */
static int compare_regions(const void *one, const void *other, void *unused)
{
    const region_t *a = one;
    const region_t *b = other;
    (void)unused;
    return (a->first >= b->end) - (a->end <= b->first);
}

static const region_t *region_at(const window_t *window, MPI_Aint address)
{
    return window->regions != NULL && address < G_MAXLONG
               ? g_tree_lookup(window->regions, &(region_t){address, address + 1})
               : NULL;
}

#define USE_DYNAMIC_WINDOW(name, handle)                                                           \
    USE_WINDOW(name, handle);                                                                      \
    REQUIRE((name)->flavor == MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_RMA_FLAVOR,                          \
            "the window is not from MPI_Win_create_dynamic")

int MPI_Win_attach(MPI_Win win, void *base, MPI_Aint size)
{
    ENTER();
    USE_DYNAMIC_WINDOW(window, win);
    region_t region = {(MPI_Aint)base, 0};
    REQUIRE(size >= 0 && !__builtin_add_overflow(region.first, size, &region.end), MPI_ERR_SIZE,
            "the size is %ld", size);
    if (size == 0) {
        window->empty_regions++;
        return MPI_SUCCESS;
    }
    if (window->regions == NULL) {
        window->regions = g_tree_new_full(compare_regions, NULL, g_free, NULL);
    }
    REQUIRE(g_tree_lookup(window->regions, &region) == NULL, MPI_ERR_RMA_ATTACH,
            "some of that memory is attached to the window already");
    region_t *kept = g_memdup2(&region, sizeof region);
    g_tree_insert(window->regions, kept, kept);
    return MPI_SUCCESS;
}

int MPI_Win_detach(MPI_Win win, const void *base)
{
    ENTER();
    USE_DYNAMIC_WINDOW(window, win);
    const region_t *region = region_at(window, (MPI_Aint)base);
    if (region != NULL && region->first == (MPI_Aint)base) {
        g_tree_remove(window->regions, region);
        return MPI_SUCCESS;
    }
    REQUIRE(window->empty_regions > 0, MPI_ERR_RMA_ATTACH,
            "that memory is not attached to the window");
    window->empty_regions--;
    return MPI_SUCCESS;
}

/* Regions that touch count as one. */
static bool exposes(const window_t *window, region_t bytes)
{
    if (window->flavor != MPI_WIN_FLAVOR_DYNAMIC) {
        return bytes.first >= 0 && bytes.end <= window->size;
    }
    const region_t *region = region_at(window, bytes.first);
    while (region != NULL && region->end < bytes.end) {
        region = region_at(window, region->end);
    }
    return region != NULL;
}

typedef struct checker {
    visitor_t visitor;
    const window_t *window;
} checker_t;

static bool check_block(visitor_t *visitor, MPI_Aint offset, size_t bytes, const datatype_t *type)
{
    (void)type;
    return exposes(CONTAINER_OF(visitor, checker_t, visitor)->window,
                   (region_t){offset, offset + (MPI_Aint)bytes});
}

/* From the items' first byte to their last. False if an address cannot hold that. */
static bool find_span(MPI_Aint offset, MPI_Count count, const datatype_t *type, region_t *span)
{
    MPI_Aint reach = 0;
    return !__builtin_mul_overflow(count - 1, datatype_extent(type), &reach) &&
           !__builtin_add_overflow(offset, type->true_lb, &span->first) &&
           !__builtin_add_overflow(offset, type->true_ub, &span->end) &&
           !__builtin_add_overflow(span->first, MIN(0, reach), &span->first) &&
           !__builtin_add_overflow(span->end, MAX(0, reach), &span->end);
}

int window_locate(const window_t *window, int rank, MPI_Aint displacement, MPI_Count count,
                  const datatype_t *type, char **address)
{
    const window_t *target = window->directory->windows[rank];
    MPI_Aint offset = 0;
    region_t span = {0};
    bool has_span = !__builtin_mul_overflow(displacement, target->wide_unit, &offset) &&
                    find_span(offset, count, type, &span);
    if (target->flavor == MPI_WIN_FLAVOR_DYNAMIC) {
        checker_t checker = {{check_block, false}, target};
        REQUIRE(has_span &&
                    (exposes(target, span) || datatype_walk(type, count, offset, &checker.visitor)),
                MPI_ERR_RMA_RANGE,
                "the access at address %#lx is outside the memory that rank %d has attached",
                (unsigned long)displacement, rank);
    } else {
        REQUIRE(displacement >= 0, MPI_ERR_DISP, "the displacement is negative (%ld)",
                displacement);
        REQUIRE(has_span && exposes(target, span), MPI_ERR_RMA_RANGE,
                "the access at displacement %ld is outside rank %d's window of %ld bytes",
                displacement, rank, target->size);
    }
    *address = address_plus(target->base, offset);
    return MPI_SUCCESS;
}

/* Loads and stores reach other ranks' memory only in a shared window. */
static MPI_Aint reachable_size(const window_t *window, int rank)
{
    bool is_reachable = window->flavor == MPI_WIN_FLAVOR_SHARED || rank == window_rank(window);
    return is_reachable ? window->directory->windows[rank]->size : 0;
}

static int first_reachable(const window_t *window)
{
    if (window->flavor != MPI_WIN_FLAVOR_SHARED) {
        return window_rank(window);
    }
    for (int rank = 0; rank < window->comm->local->size; rank++) {
        if (reachable_size(window, rank) > 0) {
            return rank;
        }
    }
    return 0;
}

int MPI_Win_shared_query_c(MPI_Win win, int rank, MPI_Aint *size, MPI_Aint *disp_unit,
                           void *baseptr)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE_POINTER(size);
    REQUIRE_POINTER(disp_unit);
    REQUIRE_POINTER(baseptr);
    REQUIRE(window->flavor != MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_RMA_FLAVOR,
            "a dynamic window has no memory of its own");
    rank = rank == MPI_PROC_NULL ? first_reachable(window) : rank;
    TRY(comm_check_rank(window->comm, rank, MPI_ERR_RANK));
    const window_t *owner = window->directory->windows[rank];
    *size = reachable_size(window, rank);
    *disp_unit = owner->wide_unit;
    *(void **)baseptr = *size == owner->size ? owner->base : NULL;
    return MPI_SUCCESS;
}
