#include "models/libraries/mpi/core/handle.h"

enum {
    MOST_SLOTS = 1 << 24
};

/* No predefined handle has both of the top bits. */
#define MADE_AT_RUN_TIME 0xc0000000U

struct slot {
    void *object;
    int handle;    /* 0 while free */
    int next_free; /* one more than its position; 0 for none */
};

static int position_of(int handle)
{
    return handle & (MOST_SLOTS - 1);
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
    int handle = (int)(MADE_AT_RUN_TIME | kind << HANDLE_KIND_SHIFT | (unsigned)position);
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
    bool is_live = handle_kind(handle) == kind && position < self->slot_count &&
                   self->slots[position].handle == handle;
    return is_live ? self->slots[position].object : NULL;
}

int handle_reject(handle_kind_t kind, int handle)
{
    static const struct {
        const char *noun;
        int error;
    } kinds[HANDLE_KINDS] = {[HANDLE_COMM] = {"communicator", MPI_ERR_COMM},
                             [HANDLE_GROUP] = {"group", MPI_ERR_GROUP},
                             [HANDLE_TYPE] = {"datatype", MPI_ERR_TYPE},
                             [HANDLE_OP] = {"operator", MPI_ERR_OP},
                             [HANDLE_REQUEST] = {"request", MPI_ERR_REQUEST},
                             [HANDLE_MESSAGE] = {"message", MPI_ERR_REQUEST},
                             [HANDLE_INFO] = {"info object", MPI_ERR_INFO},
                             [HANDLE_ERRHANDLER] = {"error handler", MPI_ERR_ERRHANDLER},
                             [HANDLE_WINDOW] = {"window", MPI_ERR_WIN},
                             [HANDLE_FILE] = {"file", MPI_ERR_FILE},
                             [HANDLE_SESSION] = {"session", MPI_ERR_SESSION},
                             [HANDLE_KEYVAL] = {"attribute key", MPI_ERR_KEYVAL}};
    handle_kind_t given = handle_kind(handle);
    bool is_null = handle == (int)(given << HANDLE_KIND_SHIFT);
    if (!is_null && kinds[given].noun != NULL && given != kind) {
        return RAISE(kinds[kind].error, "the %s is the handle of a %s; check the argument order",
                     kinds[kind].noun, kinds[given].noun);
    }
    return RAISE(kinds[kind].error, "the %s is %s", kinds[kind].noun,
                 is_null ? "null" : "not valid: never created, already freed, or predefined");
}

/* Fortran's handles are the same integers. Only a file's is a pointer in C. */
#define DEFINE_CONVERSIONS(Kind, type)                                                             \
    MPI_Fint MPI_##Kind##_c2f(type handle)                                                         \
    {                                                                                              \
        return (MPI_Fint)(intptr_t)handle;                                                         \
    }                                                                                              \
    type MPI_##Kind##_f2c(MPI_Fint handle)                                                         \
    {                                                                                              \
        return (type)(intptr_t)handle;                                                             \
    }

DEFINE_CONVERSIONS(Comm, MPI_Comm)
DEFINE_CONVERSIONS(Group, MPI_Group)
DEFINE_CONVERSIONS(Type, MPI_Datatype)
DEFINE_CONVERSIONS(Op, MPI_Op)
DEFINE_CONVERSIONS(Request, MPI_Request)
DEFINE_CONVERSIONS(Message, MPI_Message)
DEFINE_CONVERSIONS(Info, MPI_Info)
DEFINE_CONVERSIONS(Errhandler, MPI_Errhandler)
DEFINE_CONVERSIONS(Win, MPI_Win)
DEFINE_CONVERSIONS(Session, MPI_Session)
DEFINE_CONVERSIONS(File, MPI_File) /* NOLINT(performance-no-int-to-ptr) */
