/* Making and freeing windows. */
#include "models/libraries/mpi/rma/window.h"

#include "models/hardware/node/node.h"
#include "models/libraries/mpi/core/attribute.h"
#include "models/libraries/mpi/core/info.h"

#include <sys/mman.h>

static const carrier_t *stack_carrier = &message_carrier;

void windows_use_carrier(const carrier_t *carrier)
{
    stack_carrier = carrier;
}

window_t *window_find(MPI_Win handle)
{
    window_t *window = handle_object(HANDLE_WINDOW, handle);
    if (window != NULL) {
        error_route_to(handle, window->errors);
    }
    return window;
}

static void join_directory(window_t *window)
{
    static GHashTable *incomplete; /* by context */
    const comm_t *comm = window->comm;
    incomplete = incomplete != NULL ? incomplete : g_hash_table_new(g_int64_hash, g_int64_equal);
    directory_t *directory = g_hash_table_lookup(incomplete, &comm->context);
    if (directory == NULL) {
        directory = g_malloc0(sizeof *directory + (size_t)comm->local->size * sizeof(window_t *));
        directory->context = comm->context;
        directory->by_rank = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(incomplete, &directory->context, directory);
    }
    window->directory = directory;
    directory->windows[window_rank(window)] = window;
    g_hash_table_insert(directory->by_rank, GINT_TO_POINTER(rank_self()), window);
    if (++directory->members == comm->local->size) {
        g_hash_table_remove(incomplete, &comm->context);
    }
}

static void leave_directory(directory_t *directory)
{
    if (--directory->members > 0) {
        return;
    }
    if (directory->mapping != NULL) {
        munmap(directory->mapping, directory->mapped_bytes);
    }
    g_hash_table_unref(directory->by_rank);
    g_free(directory);
}

/* A rank that spins on its memory waits for other ranks, so it serves them as in a call. If
 * another of its threads is in a call, that one does. */
static void serve_while_spinning(bool wait)
{
    if (!mpi_is_usable(mpi_self()) || call_lock_is_taken()) {
        return;
    }
    bool has_taken_lock = call_lock_take();
    if (wait) {
        progress_wait();
    }
    progress_poll();
    if (has_taken_lock) {
        call_lock_give();
    }
}

static int check_arguments(MPI_Aint size, MPI_Aint unit, MPI_Info info, MPI_Comm comm,
                           const MPI_Win *win)
{
    USE_COMM(parent, comm);
    REQUIRE_POINTER(win);
    REQUIRE_INTRA(parent);
    REQUIRE(size >= 0, MPI_ERR_SIZE, "the size is negative (%ld)", size);
    REQUIRE(unit > 0, MPI_ERR_DISP, "the displacement unit is %ld", unit);
    return info_check(info);
}

static bool is_hinted(MPI_Info info, const char *key)
{
    return g_strcmp0(info_value(info, key), "true") == 0;
}

/* The barrier stands for the exchange of addresses, and keeps orders from coming too early. */
static int create(void *base, MPI_Aint size, MPI_Aint unit, int flavor, MPI_Info info,
                  MPI_Comm parent, MPI_Win *win)
{
    comm_t *comm = NULL;
    TRY(comm_duplicate_privately(comm_find(parent), &comm));
    window_t *window = g_new(window_t, 1);
    *window =
        (window_t){.comm = comm,
                   .errors = MPI_ERRORS_ARE_FATAL,
                   .carrier = flavor == MPI_WIN_FLAVOR_SHARED ? &direct_carrier : stack_carrier,
                   .base = base,
                   .size = size,
                   .wide_unit = unit,
                   .unit = NARROWED(int, unit),
                   .flavor = flavor,
                   .wants_own_pages = is_hinted(info, "alloc_shared_noncontig"),
                   .is_watched = flavor == MPI_WIN_FLAVOR_SHARED || !is_hinted(info, "no_locks"),
                   .lines = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    peers_open(window);
    join_directory(window);
    if (window->carrier->open != NULL) {
        window->carrier->open(window);
    }
    if (window->is_watched) {
        cpu_watch_window(flavor == MPI_WIN_FLAVOR_SHARED, serve_while_spinning);
    }
    *win = handle_new(HANDLE_WINDOW, window);
    TRY(hints_accept(*win, info));
    return MPI_Barrier(comm->handle);
}

int MPI_Win_create_c(void *base, MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm,
                     MPI_Win *win)
{
    ENTER();
    TRY(check_arguments(size, disp_unit, info, comm, win));
    return create(base, size, disp_unit, MPI_WIN_FLAVOR_CREATE, info, comm, win);
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win *win)
{
    ENTER();
    TRY(check_arguments(0, 1, info, comm, win));
    return create(MPI_BOTTOM, 0, 1, MPI_WIN_FLAVOR_DYNAMIC, info, comm, win);
}

int MPI_Win_allocate_c(MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm,
                       void *baseptr, MPI_Win *win)
{
    ENTER();
    TRY(check_arguments(size, disp_unit, info, comm, win));
    TRY(MPI_Alloc_mem(size, info, baseptr));
    return create(*(void **)baseptr, size, disp_unit, MPI_WIN_FLAVOR_ALLOCATE, info, comm, win);
}

/* The room that a rank's part of a shared window takes. */
static size_t room_of(const window_t *window, bool in_whole_pages)
{
    size_t unit = in_whole_pages ? HOST_PAGE_BYTES : 1;
    return ((size_t)window->size + unit - 1) / unit * unit;
}

/* All ranks live in one address space, so one maps the memory for all. If it came from that rank's
 * heap, the rank would be charged for the others' page faults. */
static void map_for_all(directory_t *directory, int ranks)
{
    bool in_whole_pages = true;
    for (int rank = 0; rank < ranks; rank++) {
        in_whole_pages = in_whole_pages && directory->windows[rank]->wants_own_pages;
    }
    size_t bytes = 1;
    for (int rank = 0; rank < ranks; rank++) {
        bytes += MIN(room_of(directory->windows[rank], in_whole_pages), SIZE_MAX - bytes);
    }
    char *next = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    directory->mapped_bytes = bytes;
    directory->mapping = next != MAP_FAILED ? next : NULL;
    for (int rank = 0; rank < ranks && directory->mapping != NULL; rank++) {
        window_t *window = directory->windows[rank];
        window->base = window->size > 0 || !in_whole_pages ? next : NULL; /* as in MPICH */
        next += room_of(window, in_whole_pages);
    }
}

int MPI_Win_allocate_shared_c(MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm,
                              void *baseptr, MPI_Win *win)
{
    ENTER();
    TRY(check_arguments(size, disp_unit, info, comm, win));
    REQUIRE_POINTER(baseptr);
    const group_t *group = comm_find(comm)->local;
    for (int rank = 0; rank < group->size; rank++) {
        REQUIRE(ranks_share_node(group_world_rank(group, rank), rank_self()), MPI_ERR_RMA_SHARED,
                "rank %d is on another node; split the communicator with MPI_Comm_split_type",
                rank);
    }
    TRY(create(NULL, size, disp_unit, MPI_WIN_FLAVOR_SHARED, info, comm, win));
    const window_t *window = window_find(*win);
    if (window->directory->mapped_bytes == 0) {
        map_for_all(window->directory, group->size);
    }
    if (window->directory->mapping == NULL) {
        size_t bytes = window->directory->mapped_bytes - 1;
        TRY(MPI_Win_free(win));
        return RAISE(MPI_ERR_NO_MEM, "cannot allocate %zu bytes for all the ranks", bytes);
    }
    *(void **)baseptr = window->base;
    return MPI_SUCCESS;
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
    TRY(window_check_closed(window));
    TRY(attributes_delete_all(*win));
    TRY(MPI_Win_fence(MPI_MODE_NOSUCCEED, *win));
    if (window->carrier->close != NULL) {
        window->carrier->close(window);
    }
    if (window->is_watched) {
        cpu_unwatch_window(window->flavor == MPI_WIN_FLAVOR_SHARED);
    }
    leave_directory(window->directory);
    TRY(MPI_Comm_free(&(MPI_Comm){window->comm->handle}));
    if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE) {
        MPI_Free_mem(window->base);
    }
    g_clear_pointer(&window->regions, g_tree_unref);
    g_tree_unref(window->peers);
    g_hash_table_unref(window->lines);
    g_free(window);
    handle_free(*win);
    *win = MPI_WIN_NULL;
    return MPI_SUCCESS;
}
