/* Reading and writing. The data moves in the call that starts an access, whatever its form. A
 * collective one then has a barrier, which is all that a request or a second half waits for. */
#include "models/libraries/mpi/io/file.h"
#include "models/libraries/mpi/p2p/request.h"

typedef enum whereabouts {
    AT_OFFSET,
    AT_OWN_POINTER,
    AT_SHARED_POINTER,
    IN_ORDER /* collective, but its claim takes the place of the barrier */
} whereabouts_t;

typedef struct access {
    bool writes, has_barrier;
    whereabouts_t place;
    MPI_Offset offset;
    const void *address;
    MPI_Count count;
    MPI_Datatype datatype;
} access_t;

/* An error of the storage is reported when the access completes, so that no rank misses a barrier.
 */
typedef struct outcome {
    request_t request; /* unused in a blocking call */
    MPI_Request barrier;
    size_t bytes;
    int result;
    int conversion_code; /* which has been reported */
    char *path;          /* only after an error */
} outcome_t;

static int find_position(const file_t *file, const access_t *access, size_t bytes,
                         MPI_Offset *position)
{
    MPI_Count unit = file->view.unit->size;
    MPI_Offset etypes = (MPI_Offset)bytes / unit;
    REQUIRE((MPI_Offset)bytes % unit == 0, MPI_ERR_TYPE,
            "%zu bytes are not a whole number of the view's etypes, which have %lld", bytes,
            (long long)unit);
    if (access->place == IN_ORDER) {
        TRY(file_claim_ordered(file, etypes, position));
    } else if (access->place == AT_SHARED_POINTER) {
        *position = etypes > 0 ? file_claim_shared(file, etypes) : 0;
    } else {
        TRY(file_check_seekable(file));
        *position = access->place == AT_OFFSET ? access->offset : file->position;
    }
    return view_check_range(&file->view, *position, bytes);
}

static int perform(file_t *file, const access_t *access, outcome_t *outcome)
{
    *outcome = (outcome_t){.barrier = MPI_REQUEST_NULL};
    TRY(file_check_access(file, access->writes));
    /* Programs give any datatype with a count of zero, the null one too. */
    image_t image;
    TRY(image_open(file->view.representation, access->address, access->count,
                   access->count == 0 ? MPI_BYTE : access->datatype, access->writes, &image));
    MPI_Offset position = 0;
    int code = find_position(file, access, image.size, &position);
    if (code == MPI_SUCCESS) {
        outcome->result =
            storage_move(file->storage, &file->view, position, &image, &outcome->bytes);
    }
    if (access->place == AT_OWN_POINTER) {
        file->position += (MPI_Offset)outcome->bytes / file->view.unit->size;
    }
    outcome->conversion_code = image_close(&image, &outcome->bytes);
    return code;
}

static int report(const outcome_t *outcome, const char *path, MPI_Status *status)
{
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, outcome->bytes);
    TRY(outcome->conversion_code);
    return file_check(path, outcome->result);
}

static int run(MPI_File fh, access_t access, MPI_Status *status)
{
    USE_FILE(file, fh);
    outcome_t outcome;
    TRY(perform(file, &access, &outcome));
    TRY(access.has_barrier ? MPI_Barrier(file->comm->handle) : MPI_SUCCESS);
    return report(&outcome, file->path, status);
}

static bool is_done(request_t *request)
{
    request_t *barrier = request_find(((outcome_t *)request)->barrier);
    return barrier == NULL || barrier->kind->is_done(barrier);
}

static int conclude(request_t *request, MPI_Status *status)
{
    const outcome_t *outcome = (outcome_t *)request;
    return report(outcome, outcome->path, status);
}

/* It is always too late. */
static int cancel(request_t *request)
{
    (void)request;
    return MPI_SUCCESS;
}

static int clean_up(request_t *request)
{
    outcome_t *outcome = (outcome_t *)request;
    g_free(outcome->path);
    return MPI_Wait(&outcome->barrier, MPI_STATUS_IGNORE);
}

static int start(MPI_File fh, access_t access, MPI_Request *request)
{
    static const request_kind_t kind = {
        .is_done = is_done, .conclude = conclude, .cancel = cancel, .clean_up = clean_up};
    USE_FILE(file, fh);
    REQUIRE_POINTER(request);
    outcome_t outcome;
    TRY(perform(file, &access, &outcome));
    TRY(access.has_barrier ? MPI_Ibarrier(file->comm->handle, &outcome.barrier) : MPI_SUCCESS);
    outcome.path = outcome.result < 0 ? g_strdup(file->path) : NULL;
    *request = request_publish(g_memdup2(&outcome, sizeof outcome), &kind, true);
    return MPI_SUCCESS;
}

static int begin(MPI_File fh, access_t access)
{
    USE_FILE(file, fh);
    TRY(file_check_no_split(file));
    return start(fh, access, &file->split);
}

static int end(MPI_File fh, MPI_Status *status)
{
    USE_FILE(file, fh);
    REQUIRE(file->split != MPI_REQUEST_NULL, MPI_ERR_IO, "no split collective has begun on '%s'",
            file->path);
    return MPI_Wait(&file->split, status);
}

/* What the three forms of a call share. Only those at an offset have the first parameter. */
#define BUFFER(qualifier) qualifier void *buf, MPI_Count count, MPI_Datatype datatype
#define OFFSET_AND_BUFFER(qualifier) MPI_Offset offset, BUFFER(qualifier)
#define ACCESS(writes, has_barrier, place, offset)                                                 \
    ((access_t){writes, has_barrier, place, offset, buf, count, datatype})

#define DEFINE_BLOCKING(name, parameters, access)                                                  \
    int MPI_File_##name##_c(MPI_File fh, parameters, MPI_Status *status)                           \
    {                                                                                              \
        ENTER();                                                                                   \
        return run(fh, access, status);                                                            \
    }
#define DEFINE_NONBLOCKING(name, parameters, access)                                               \
    int MPI_File_i##name##_c(MPI_File fh, parameters, MPI_Request *request)                        \
    {                                                                                              \
        ENTER();                                                                                   \
        return start(fh, access, request);                                                         \
    }
#define DEFINE_SPLIT(name, qualifier, parameters, access)                                          \
    int MPI_File_##name##_begin_c(MPI_File fh, parameters)                                         \
    {                                                                                              \
        ENTER();                                                                                   \
        return begin(fh, access);                                                                  \
    }                                                                                              \
    int MPI_File_##name##_end(MPI_File fh, qualifier void *buf, MPI_Status *status)                \
    {                                                                                              \
        ENTER();                                                                                   \
        (void)buf;                                                                                 \
        return end(fh, status);                                                                    \
    }

/* `verb` is read or write, and `q` the buffer's qualifier. */
#define DEFINE_ACCESSES(verb, q, writes)                                                           \
    DEFINE_BLOCKING(verb, BUFFER(q), ACCESS(writes, false, AT_OWN_POINTER, 0))                     \
    DEFINE_NONBLOCKING(verb, BUFFER(q), ACCESS(writes, false, AT_OWN_POINTER, 0))                  \
    DEFINE_BLOCKING(verb##_all, BUFFER(q), ACCESS(writes, true, AT_OWN_POINTER, 0))                \
    DEFINE_NONBLOCKING(verb##_all, BUFFER(q), ACCESS(writes, true, AT_OWN_POINTER, 0))             \
    DEFINE_SPLIT(verb##_all, q, BUFFER(q), ACCESS(writes, true, AT_OWN_POINTER, 0))                \
    DEFINE_BLOCKING(verb##_at, OFFSET_AND_BUFFER(q), ACCESS(writes, false, AT_OFFSET, offset))     \
    DEFINE_NONBLOCKING(verb##_at, OFFSET_AND_BUFFER(q), ACCESS(writes, false, AT_OFFSET, offset))  \
    DEFINE_BLOCKING(verb##_at_all, OFFSET_AND_BUFFER(q), ACCESS(writes, true, AT_OFFSET, offset))  \
    DEFINE_NONBLOCKING(verb##_at_all, OFFSET_AND_BUFFER(q),                                        \
                       ACCESS(writes, true, AT_OFFSET, offset))                                    \
    DEFINE_SPLIT(verb##_at_all, q, OFFSET_AND_BUFFER(q), ACCESS(writes, true, AT_OFFSET, offset))  \
    DEFINE_BLOCKING(verb##_shared, BUFFER(q), ACCESS(writes, false, AT_SHARED_POINTER, 0))         \
    DEFINE_NONBLOCKING(verb##_shared, BUFFER(q), ACCESS(writes, false, AT_SHARED_POINTER, 0))      \
    DEFINE_BLOCKING(verb##_ordered, BUFFER(q), ACCESS(writes, false, IN_ORDER, 0))                 \
    DEFINE_SPLIT(verb##_ordered, q, BUFFER(q), ACCESS(writes, false, IN_ORDER, 0))

DEFINE_ACCESSES(read, , false)
DEFINE_ACCESSES(write, const, true)
