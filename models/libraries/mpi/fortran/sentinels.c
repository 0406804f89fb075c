/* A program may define the variables itself, as common blocks or by copy relocation. Each of its
 * ranks then has them at other addresses. The names and places are MPICH's. */
#include "models/libraries/mpi/fortran/sentinels.h"

#include "models/libraries/mpi/mpi_layer.h"

#include <string.h>

enum {
    STATUS_WORDS = MPI_F_STATUS_SIZE
};

typedef enum sentinel {
    BOTTOM,
    IN_PLACE,
    AUTOMATIC,
    STATUS,
    STATUSES,
    UNWEIGHTED,
    NO_WEIGHTS,
    ERROR_CODES,
    ARGV,
    ARGVS,
    SENTINEL_COUNT
} sentinel_t;

/* The variables that a program shares if it has none of its own. NOLINTBEGIN */
#define F08(name) __mpi_f08_link_constants_MOD_mpi_##name
#pragma GCC visibility push(default)
int mpipriv1_[2 + STATUS_WORDS], mpipriv2_[STATUS_WORDS + 1], mpifcmb5_, mpifcmb9_, mpifcmba_;
char mpiprivc_[2], F08(argv_null), F08(argvs_null);
int MPIR_F08_MPI_BOTTOM, MPIR_F08_MPI_IN_PLACE;
int F08(buffer_automatic), F08(unweighted), F08(weights_empty), F08(errcodes_ignore);
MPI_F08_status MPIR_F08_MPI_STATUS_IGNORE_OBJ, MPIR_F08_MPI_STATUSES_IGNORE_OBJ;
#pragma GCC visibility pop
/* NOLINTEND */

MPI_Fint *MPI_F_STATUS_IGNORE = &mpipriv1_[2], *MPI_F_STATUSES_IGNORE = mpipriv2_;
MPI_F08_status *MPI_F08_STATUS_IGNORE = &MPIR_F08_MPI_STATUS_IGNORE_OBJ;
MPI_F08_status *MPI_F08_STATUSES_IGNORE = &MPIR_F08_MPI_STATUSES_IGNORE_OBJ;

typedef enum interface {
    CLASSIC, /* mpif.h and the mpi module */
    MODERN,  /* mpi_f08 */
    INTERFACE_COUNT
} interface_t;

#define PLACE(variable, offset)                                                                    \
    {                                                                                              \
        G_STRINGIFY(variable), (char *)&(variable), offset                                         \
    }

static const struct whereabouts {
    const char *symbol;
    char *shared;
    size_t offset;
} places[SENTINEL_COUNT][INTERFACE_COUNT] = {
    [BOTTOM] = {PLACE(mpipriv1_, 0), PLACE(MPIR_F08_MPI_BOTTOM, 0)},
    [IN_PLACE] = {PLACE(mpipriv1_, sizeof(int)), PLACE(MPIR_F08_MPI_IN_PLACE, 0)},
    [AUTOMATIC] = {PLACE(mpifcmba_, 0), PLACE(F08(buffer_automatic), 0)},
    [STATUS] = {PLACE(mpipriv1_, 2 * sizeof(int)), PLACE(MPIR_F08_MPI_STATUS_IGNORE_OBJ, 0)},
    [STATUSES] = {PLACE(mpipriv2_, 0), PLACE(MPIR_F08_MPI_STATUSES_IGNORE_OBJ, 0)},
    [UNWEIGHTED] = {PLACE(mpifcmb5_, 0), PLACE(F08(unweighted), 0)},
    [NO_WEIGHTS] = {PLACE(mpifcmb9_, 0), PLACE(F08(weights_empty), 0)},
    [ERROR_CODES] = {PLACE(mpipriv2_, sizeof(MPI_Status)), PLACE(F08(errcodes_ignore), 0)},
    [ARGV] = {PLACE(mpiprivc_, 1), PLACE(F08(argv_null), 0)},
    [ARGVS] = {PLACE(mpiprivc_, 0), PLACE(F08(argvs_null), 0)}};

/* The pointers through which C knows Fortran's ignored statuses. */
static const struct {
    struct whereabouts place;
    sentinel_t sentinel;
    interface_t interface;
} pointers[] = {{PLACE(MPI_F_STATUS_IGNORE, 0), STATUS, CLASSIC},
                {PLACE(MPI_F_STATUSES_IGNORE, 0), STATUSES, CLASSIC},
                {PLACE(MPI_F08_STATUS_IGNORE, 0), STATUS, MODERN},
                {PLACE(MPI_F08_STATUSES_IGNORE, 0), STATUSES, MODERN}};

struct sentinels {
    void *addresses[SENTINEL_COUNT][INTERFACE_COUNT];
};

static bool ranks_have_own;

static void *address_of(int rank, sentinel_t sentinel, interface_t interface)
{
    const struct sentinels *own = mpi_job.ranks[rank].fortran_sentinels;
    const struct whereabouts *place = &places[sentinel][interface];
    return own != NULL ? own->addresses[sentinel][interface] : place->shared + place->offset;
}

/* With -fno-underscoring, a common block's symbol lacks its last character. */
static char *find_variable(const struct whereabouts *place, void *(*find)(const char *symbol))
{
    char *variable = find(place->symbol);
    if (variable == NULL && g_str_has_suffix(place->symbol, "_")) {
        g_autofree char *bare = g_strndup(place->symbol, strlen(place->symbol) - 1);
        variable = find(bare);
    }
    return variable;
}

void mpi_layer_find_sentinels(void *(*find)(const char *symbol))
{
    struct sentinels found;
    bool has_own = false;
    for (sentinel_t sentinel = 0; sentinel < SENTINEL_COUNT; sentinel++) {
        for (interface_t interface = 0; interface < INTERFACE_COUNT; interface++) {
            const struct whereabouts *place = &places[sentinel][interface];
            char *variable = find_variable(place, find);
            found.addresses[sentinel][interface] =
                (variable != NULL ? variable : place->shared) + place->offset;
            has_own |= variable != NULL;
        }
    }
    if (!has_own) {
        return;
    }
    ranks_have_own = true;
    mpi_self()->fortran_sentinels = g_memdup2(&found, sizeof found);
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++) {
        void **copy = find(pointers[i].place.symbol);
        if (copy != NULL) {
            *copy = found.addresses[pointers[i].sentinel][pointers[i].interface];
        }
    }
}

/* A program may also share C's pointers, which must then lead to the running rank's variables. */
void mpi_layer_switch_to(int rank)
{
    for (size_t i = 0; ranks_have_own && i < G_N_ELEMENTS(pointers); i++) {
        *(void **)(void *)pointers[i].place.shared =
            address_of(rank, pointers[i].sentinel, pointers[i].interface);
    }
}

static bool is_sentinel(const void *address, sentinel_t sentinel)
{
    return address == address_of(rank_self(), sentinel, CLASSIC) ||
           address == address_of(rank_self(), sentinel, MODERN);
}

void *fortran_buffer(void *address)
{
    return is_sentinel(address, BOTTOM)      ? MPI_BOTTOM
           : is_sentinel(address, IN_PLACE)  ? MPI_IN_PLACE
           : is_sentinel(address, AUTOMATIC) ? MPI_BUFFER_AUTOMATIC
                                             : address;
}

MPI_Status *fortran_status(void *address)
{
    return is_sentinel(address, STATUS) || is_sentinel(address, STATUSES) ? MPI_STATUS_IGNORE
                                                                          : address;
}

int *fortran_weights(void *address)
{
    return is_sentinel(address, UNWEIGHTED)   ? MPI_UNWEIGHTED
           : is_sentinel(address, NO_WEIGHTS) ? MPI_WEIGHTS_EMPTY
                                              : address;
}

int *fortran_error_codes(void *address)
{
    return is_sentinel(address, ERROR_CODES) ? MPI_ERRCODES_IGNORE : address;
}

bool fortran_has_no_arguments(const void *address)
{
    return is_sentinel(address, ARGV) || is_sentinel(address, ARGVS);
}

void *fortran_detached_buffer(void *address)
{
    return address == MPI_BUFFER_AUTOMATIC ? address_of(rank_self(), AUTOMATIC, MODERN) : address;
}
