#include "models/libraries/mpi/core/handle.h"

enum {
    KIND_SHIFT = 24,
    FIRST_INDEX = 256, /* those below are predefined */
    MOST_SLOTS = (1 << KIND_SHIFT) - FIRST_INDEX
};

struct slot {
    void *object;
    int handle;    /* 0 while free */
    int next_free; /* one more than its position; 0 for none */
};

static int position_of(int handle)
{
    return (handle & ((1 << KIND_SHIFT) - 1)) - FIRST_INDEX;
}

int handle_new(handle_kind_t kind, void *object)
{
    mpi_rank_t *self = mpi_self();
    int position = self->first_free_slot - 1;
    if (position >= 0) {
        self->first_free_slot = self->slots[position].next_free;
    } else if (self->slot_count == MOST_SLOTS) {
        engine_fail(1,
                    "rank %d holds %d MPI objects, which is the limit; are requests or datatypes "
                    "never freed?",
                    rank_self(), MOST_SLOTS);
    } else {
        if (self->slot_count == self->slot_capacity) {
            self->slot_capacity = 2 * self->slot_capacity + 8;
            self->slots = g_renew(struct slot, self->slots, (size_t)self->slot_capacity);
        }
        position = self->slot_count++;
    }
    int handle = (int)kind << KIND_SHIFT | (position + FIRST_INDEX);
    self->slots[position] = (struct slot){object, handle, 0};
    return handle;
}

void handle_free(int handle)
{
    mpi_rank_t *self = mpi_self();
    self->slots[position_of(handle)] = (struct slot){NULL, 0, self->first_free_slot};
    self->first_free_slot = position_of(handle) + 1;
}

void *handle_object(handle_kind_t kind, int handle)
{
    const mpi_rank_t *self = mpi_self();
    int position = position_of(handle);
    bool is_live = handle >> KIND_SHIFT == (int)kind && position >= 0 &&
                   position < self->slot_count && self->slots[position].handle == handle;
    return is_live ? self->slots[position].object : NULL;
}

int handle_reject(handle_kind_t kind, int handle)
{
    static const struct {
        const char *noun;
        int error;
    } kinds[] = {[HANDLE_COMM] = {"communicator", MPI_ERR_COMM},
                 [HANDLE_GROUP] = {"group", MPI_ERR_GROUP},
                 [HANDLE_TYPE] = {"datatype", MPI_ERR_TYPE},
                 [HANDLE_OP] = {"operator", MPI_ERR_OP},
                 [HANDLE_REQUEST] = {"request", MPI_ERR_REQUEST},
                 [HANDLE_MESSAGE] = {"message", MPI_ERR_REQUEST},
                 [HANDLE_INFO] = {"info object", MPI_ERR_INFO},
                 [HANDLE_ERRHANDLER] = {"error handler", MPI_ERR_ARG},
                 [HANDLE_WINDOW] = {"window", MPI_ERR_WIN},
                 [HANDLE_FILE] = {"file", MPI_ERR_FILE},
                 [HANDLE_KEYVAL] = {"attribute key", MPI_ERR_KEYVAL}};
    int given = handle >> KIND_SHIFT;
    if (given >= HANDLE_COMM && given <= HANDLE_KEYVAL && given != (int)kind) {
        return RAISE(kinds[kind].error, "the %s is the handle of a %s; check the argument order",
                     kinds[kind].noun, kinds[given].noun);
    }
    return RAISE(kinds[kind].error, "the %s is %s", kinds[kind].noun,
                 handle == 0 ? "null" : "not valid: never created, already freed, or predefined");
}
