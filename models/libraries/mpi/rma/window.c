/* Making and freeing windows. */
#include "models/libraries/mpi/rma/window.h"

#include "models/hardware/node/node.h"
#include "models/libraries/mpi/coll/collectives.h"
#include "models/libraries/mpi/core/attribute.h"

#include <sys/mman.h>

window_t *window_find(MPI_Win handle)
{
    window_t *window = handle_object(HANDLE_WINDOW, handle);
    if (window != NULL) {
        error_route_to(handle, window->errors);
    }
    return window;
}

static int create(segment_t own, int flavor, MPI_Comm handle, MPI_Win *win)
{
    USE_COMM(parent, handle);
    REQUIRE_POINTER(win);
    REQUIRE_INTRA(parent);
    REQUIRE(own.size >= 0, MPI_ERR_SIZE, "the size is negative (%ld)", own.size);
    REQUIRE(own.unit > 0, MPI_ERR_DISP, "the displacement unit is %d", own.unit);
    comm_t *comm = NULL;
    TRY(comm_duplicate_privately(parent, &comm));
    window_t *window = g_new(window_t, 1);
    *window = (window_t){.comm = comm,
                         .errors = MPI_ERRORS_ARE_FATAL,
                         .base = own.base,
                         .size = own.size,
                         .unit = own.unit,
                         .flavor = flavor,
                         .targets = g_malloc0((size_t)comm->local->size)};
    server_start(window);
    *win = handle_new(HANDLE_WINDOW, window);
    return MPI_SUCCESS;
}

int MPI_Win_create(void *base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win *win)
{
    ENTER();
    (void)info;
    return create((segment_t){base, size, disp_unit}, MPI_WIN_FLAVOR_CREATE, comm, win);
}

int MPI_Win_allocate(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr,
                     MPI_Win *win)
{
    ENTER();
    USE_COMM(parent, comm);
    REQUIRE_POINTER(baseptr);
    /* Allocating takes time, and others may use the window as soon as it exists. */
    void *base = NULL;
    TRY(MPI_Alloc_mem(MAX(size, 0), info, &base));
    int error = create((segment_t){base, size, disp_unit}, MPI_WIN_FLAVOR_ALLOCATE, comm, win);
    if (error != MPI_SUCCESS) {
        MPI_Free_mem(base);
        return error;
    }
    *(void **)baseptr = base;
    return MPI_SUCCESS;
}

/* All ranks live in one address space, so the first rank maps the memory for all. If it came from
 * that rank's heap, the rank would be charged for the others' page faults. */
int MPI_Win_allocate_shared(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                            void *baseptr, MPI_Win *win)
{
    ENTER();
    USE_COMM(parent, comm);
    (void)info;
    REQUIRE_POINTER(baseptr);
    const group_t *group = parent->local;
    for (int rank = 0; rank < group->size; rank++) {
        REQUIRE(node_of_rank(group_world_rank(group, rank)) == node_of_rank(rank_self()),
                MPI_ERR_RMA_SHARED,
                "rank %d is on another node; split the communicator with MPI_Comm_split_type",
                rank);
    }
    TRY(create((segment_t){NULL, size, disp_unit}, MPI_WIN_FLAVOR_SHARED, comm, win));
    window_t *window = window_find(*win);
    segment_t *segments = window->segments = g_new0(segment_t, (size_t)group->size);
    segments[group->rank] = (segment_t){NULL, size, disp_unit};
    TRY(schedule_run(collective_plan_local_allgather(window->comm, segments, sizeof *segments)));
    MPI_Aint total = 0;
    for (int rank = 0; rank < group->size; rank++) {
        total += segments[rank].size;
    }
    char *next = NULL;
    if (group->rank == 0) {
        size_t bytes = (size_t)MAX(total, 1);
        next = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        REQUIRE(next != MAP_FAILED, MPI_ERR_NO_MEM, "cannot allocate %ld bytes", total);
        window->mapped_bytes = bytes;
    }
    TRY(MPI_Bcast(&next, sizeof next, MPI_BYTE, 0, window->comm->handle));
    for (int rank = 0; rank < group->size; next += segments[rank++].size) {
        segments[rank].base = next;
    }
    *(void **)baseptr = window->base = segments[group->rank].base;
    return MPI_Barrier(window->comm->handle); /* no order may come before its target has a base */
}

int MPI_Win_shared_query(MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE_POINTER(size);
    REQUIRE_POINTER(disp_unit);
    REQUIRE_POINTER(baseptr);
    REQUIRE(window->segments != NULL, MPI_ERR_RMA_FLAVOR, "it is not a shared window");
    if (rank == MPI_PROC_NULL) {
        for (rank = 0; rank < window->comm->local->size - 1 && window->segments[rank].size == 0;
             rank++) {
        }
    }
    TRY(comm_check_rank(window->comm, rank, MPI_ERR_RANK));
    *size = window->segments[rank].size;
    *disp_unit = window->segments[rank].unit;
    *(void **)baseptr = window->segments[rank].base;
    return MPI_SUCCESS;
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win *win)
{
    ENTER();
    (void)info;
    TRY(create((segment_t){MPI_BOTTOM, 0, 1}, MPI_WIN_FLAVOR_DYNAMIC, comm, win));
    window_find(*win)->attached = g_array_new(FALSE, FALSE, sizeof(segment_t));
    return MPI_SUCCESS;
}

int MPI_Win_attach(MPI_Win win, void *base, MPI_Aint size)
{
    ENTER();
    USE_WINDOW(window, win);
    REQUIRE(window->attached != NULL, MPI_ERR_RMA_FLAVOR, "it is not a dynamic window");
    g_array_append_vals(window->attached, &(segment_t){base, size, 1}, 1);
    return MPI_SUCCESS;
}

int MPI_Win_detach(MPI_Win win, const void *base)
{
    ENTER();
    USE_WINDOW(window, win);
    for (guint i = 0; window->attached != NULL && i < window->attached->len; i++) {
        if (g_array_index(window->attached, segment_t, i).base == base) {
            g_array_remove_index(window->attached, i);
            return MPI_SUCCESS;
        }
    }
    return RAISE(MPI_ERR_RMA_ATTACH, "that memory is not attached to the window");
}

int MPI_Win_get_group(MPI_Win win, MPI_Group *group)
{
    ENTER();
    USE_WINDOW(window, win);
    return MPI_Comm_group(window->comm->handle, group);
}

int MPI_Win_free(MPI_Win *win)
{
    ENTER();
    REQUIRE_POINTER(win);
    USE_WINDOW(window, *win);
    TRY(MPI_Win_fence(MPI_MODE_NOSUCCEED, *win));
    transfers_collect(window, true);
    TRY(attributes_delete_all(*win));
    server_stop(window);
    TRY(MPI_Comm_free(&(MPI_Comm){window->comm->handle}));
    g_clear_pointer(&window->attached, g_array_unref);
    if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE) {
        MPI_Free_mem(window->base);
    } else if (window->mapped_bytes > 0) {
        munmap(window->base, window->mapped_bytes);
    }
    g_free(window->segments);
    g_free(window->targets);
    g_free(window);
    handle_free(*win);
    *win = MPI_WIN_NULL;
    return MPI_SUCCESS;
}
