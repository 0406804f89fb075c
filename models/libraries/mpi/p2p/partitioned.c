/* Partitioned communication, with a message for each of the sender's partitions.
 *
 * The two requests meet once: the sender tells its layout in a message with the program's tag.
 * After that, MPI_Pready sends a partition at once, and each start of the receiver posts a receive
 * for every one. A partition has a tag of its own, so they may go in any order. */
#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/core/info.h"
#include "models/libraries/mpi/p2p/message.h"

typedef struct layout {
    int partitions, first_tag;
    size_t bytes; /* of each */
} layout_t;

/* It has a life of its own, since the program may free the request while it is under way. */
typedef struct greeting {
    task_t task;
    int uses;
    bool is_send;
    layout_t layout;
    device_request_t transfer;
} greeting_t;

typedef struct partitioned {
    request_t request;
    message_address_t address;
    buffer_t whole;
    int partitions;
    greeting_t *greeting; /* NULL with MPI_PROC_NULL */

    /* Of the current start. */
    bool *is_marked;             /* by the caller's partition: sent, or seen to have arrived */
    device_request_t *transfers; /* by the sender's partition; NULL until the layout is known */
    int finished;                /* so many of them from the first on are done */
    task_t poster;
} partitioned_t;

static void release_greeting(greeting_t *greeting)
{
    if (--greeting->uses == 0) {
        g_free(greeting);
    }
}

static bool advance_greeting(task_t *task)
{
    greeting_t *greeting = CONTAINER_OF(task, greeting_t, task);
    if (!greeting->transfer.is_done) {
        return false;
    }
    mpi_self()->detached_sends -= greeting->is_send;
    release_greeting(greeting);
    return true;
}

static void greet(partitioned_t *own)
{
    mpi_rank_t *self = mpi_self();
    greeting_t *greeting = own->greeting = g_new(greeting_t, 1);
    *greeting =
        (greeting_t){.task.advance = advance_greeting, .uses = 2, .is_send = own->request.is_send};
    message_prepare(&greeting->transfer, &own->address);
    greeting->transfer.envelope.context += CONTEXT_GREETINGS;
    greeting->transfer.data = &greeting->layout;
    greeting->transfer.capacity = sizeof greeting->layout;
    if (greeting->is_send) {
        int first_tag =
            self->partition_tags <= G_MAXINT - own->partitions ? self->partition_tags : 0;
        self->partition_tags = first_tag + own->partitions;
        greeting->layout = (layout_t){own->partitions, first_tag,
                                      own->whole.size / (size_t)MAX(own->partitions, 1)};
        self->detached_sends++;
        transfer_send(&greeting->transfer);
    } else {
        transfer_receive(&greeting->transfer);
    }
    task_start(&greeting->task);
}

/* Where the sender has more than fits, the last receives are short. */
static device_request_t *prepare_transfer(const partitioned_t *own, int partition)
{
    const layout_t *layout = &own->greeting->layout;
    device_request_t *transfer = &own->transfers[partition];
    size_t start = MIN((size_t)partition * layout->bytes, own->whole.size);
    message_prepare(transfer, &own->address);
    transfer->envelope.context += CONTEXT_PARTITIONS;
    transfer->envelope.tag = layout->first_tag + partition;
    transfer->data = address_plus(own->whole.bytes, (MPI_Aint)start);
    transfer->capacity = MIN(layout->bytes, own->whole.size - start);
    return transfer;
}

static bool post_receives(task_t *task)
{
    partitioned_t *own = CONTAINER_OF(task, partitioned_t, poster);
    if (!own->greeting->transfer.is_done) {
        return false;
    }
    own->transfers = g_new(device_request_t, (size_t)own->greeting->layout.partitions + 1);
    for (int i = 0; i < own->greeting->layout.partitions; i++) {
        transfer_receive(prepare_transfer(own, i));
    }
    return true;
}

static int restart(request_t *request)
{
    partitioned_t *own = (partitioned_t *)request;
    g_clear_pointer(&own->transfers, g_free);
    g_free(own->is_marked);
    own->is_marked = g_new0(bool, (size_t)own->partitions);
    own->finished = 0;
    if (own->greeting != NULL && request->is_send) {
        own->transfers = g_new0(device_request_t, (size_t)own->partitions + 1);
    } else if (own->greeting != NULL) {
        own->poster.advance = post_receives;
        task_start(&own->poster);
    }
    return MPI_SUCCESS;
}

/* The sender may have less than there is room for, as in MPICH. */
static size_t bytes_sent(const partitioned_t *own)
{
    const layout_t *layout = &own->greeting->layout;
    return (size_t)layout->partitions * layout->bytes;
}

/* Data with gaps goes through a packed copy, one of the caller's partitions at a time. */
static void mark(const partitioned_t *own, int partition)
{
    const buffer_t *whole = &own->whole;
    size_t bytes = whole->size / (size_t)own->partitions;
    size_t start = (size_t)partition * bytes;
    if (whole->is_staged && !own->is_marked[partition]) {
        char *place = address_plus(whole->address, (MPI_Aint)start / whole->type->size *
                                                       datatype_extent(whole->type));
        if (own->request.is_send) {
            datatype_pack(whole->type, place, whole->bytes + start, bytes);
        } else {
            bytes = MIN(bytes, bytes_sent(own) - MIN(start, bytes_sent(own)));
            datatype_unpack(whole->type, place, whole->bytes + start, bytes);
        }
        memory_charge_copy(bytes);
    }
    own->is_marked[partition] = true;
}

static bool is_done(request_t *request)
{
    partitioned_t *own = (partitioned_t *)request;
    if (own->greeting == NULL) {
        return true;
    }
    int count = own->greeting->layout.partitions;
    while (own->transfers != NULL && own->finished < count &&
           own->transfers[own->finished].is_done) {
        own->finished++;
    }
    if (own->transfers != NULL && own->finished == count) {
        return true;
    }
    progress_await(&own->greeting->transfer, false, false); /* it has the program's peer and tag */
    mpi_call()->awaits_send = request->is_send;
    return false;
}

static int conclude(request_t *request, MPI_Status *status)
{
    const partitioned_t *own = (partitioned_t *)request;
    if (own->greeting == NULL) {
        status_set(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        return MPI_SUCCESS;
    }
    size_t sent = bytes_sent(own);
    status_set(status, own->address.envelope.source, own->address.envelope.tag,
               MIN(sent, own->whole.size));
    REQUIRE(sent <= own->whole.size, MPI_ERR_TRUNCATE,
            "the sender's partitions have %zu bytes in all, but the receiver's %zu", sent,
            own->whole.size);
    for (int i = 0; i < own->partitions; i++) {
        mark(own, i);
    }
    return MPI_SUCCESS;
}

static int clean_up(request_t *request)
{
    partitioned_t *own = (partitioned_t *)request;
    buffer_close(&own->whole, 0);
    g_clear_pointer(&own->greeting, release_greeting);
    g_free(own->transfers);
    g_free(own->is_marked);
    return MPI_SUCCESS;
}

static const request_kind_t kind = {is_done, conclude, restart, NULL, clean_up};

static int create(message_mode_t mode, const void *buf, int partitions, MPI_Count count,
                  MPI_Datatype datatype, int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    partitioned_t own = {.request.is_send = mode != MODE_RECEIVE, .partitions = partitions};
    MPI_Count total = 0;
    TRY(message_address(mode, peer, tag, comm, &own.address));
    REQUIRE_POINTER(request);
    REQUIRE(peer != MPI_ANY_SOURCE, MPI_ERR_RANK, "a partitioned receive must name its source");
    REQUIRE(tag != MPI_ANY_TAG, MPI_ERR_TAG, "a partitioned receive must name its tag");
    REQUIRE(partitions >= 0, MPI_ERR_ARG, "partitions is negative (%d)", partitions);
    REQUIRE(count >= 0 && !__builtin_mul_overflow(count, partitions, &total), MPI_ERR_COUNT,
            "count is negative or too large (%ld)", count);
    TRY(buffer_describe(buf, peer != MPI_PROC_NULL ? total : 0, datatype, &own.whole));
    partitioned_t *kept = g_memdup2(&own, sizeof own);
    buffer_open(&kept->whole, false);
    if (peer != MPI_PROC_NULL) {
        greet(kept);
    }
    *request = request_publish(&kept->request, &kind, false);
    return MPI_SUCCESS;
}

int MPI_Psend_init(const void *buf, int partitions, MPI_Count count, MPI_Datatype datatype,
                   int dest, int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    ENTER();
    (void)info;
    return create(MODE_STANDARD, buf, partitions, count, datatype, dest, tag, comm, request);
}

int MPI_Precv_init(void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int source,
                   int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    ENTER();
    (void)info;
    return create(MODE_RECEIVE, buf, partitions, count, datatype, source, tag, comm, request);
}

static int find(MPI_Request handle, bool is_send, int partition, partitioned_t **found)
{
    partitioned_t *own = *found = handle_object(HANDLE_REQUEST, handle);
    REQUIRE(own != NULL && own->request.kind == &kind && own->request.is_send == is_send,
            MPI_ERR_REQUEST, "the request is not one from %s",
            is_send ? "MPI_Psend_init" : "MPI_Precv_init");
    mpi_call()->errors = own->request.errors;
    REQUIRE(partition >= 0 && partition < own->partitions, MPI_ERR_ARG,
            "there is no partition %d; the request has %d", partition, own->partitions);
    return MPI_SUCCESS;
}

int MPI_Pready(int partition, MPI_Request request)
{
    ENTER();
    partitioned_t *own = NULL;
    TRY(find(request, true, partition, &own));
    REQUIRE(own->request.is_active, MPI_ERR_REQUEST, "the request has not been started");
    REQUIRE(!own->is_marked[partition], MPI_ERR_ARG, "partition %d is ready already", partition);
    mark(own, partition);
    if (own->greeting != NULL) {
        transfer_send(prepare_transfer(own, partition));
    }
    return MPI_SUCCESS;
}

int MPI_Pready_range(int partition_low, int partition_high, MPI_Request request)
{
    ENTER();
    REQUIRE(partition_low <= partition_high, MPI_ERR_ARG, "the range from %d to %d runs backwards",
            partition_low, partition_high);
    for (int partition = partition_low; partition <= partition_high; partition++) {
        TRY(MPI_Pready(partition, request));
    }
    return MPI_SUCCESS;
}

int MPI_Pready_list(int length, const int *array_of_partitions, MPI_Request request)
{
    ENTER();
    REQUIRE(length == 0 || (length > 0 && array_of_partitions != NULL), MPI_ERR_ARG,
            "the list is missing, or its length is negative");
    for (int i = 0; i < length; i++) {
        TRY(MPI_Pready(array_of_partitions[i], request));
    }
    return MPI_SUCCESS;
}

/* One of the receiver's partitions may lie across several of the sender's. */
static bool has_arrived(const partitioned_t *own, int partition)
{
    if (!own->request.is_active || own->whole.size == 0) {
        return true;
    }
    if (own->transfers == NULL) {
        return false;
    }
    const layout_t *layout = &own->greeting->layout;
    size_t bytes = own->whole.size / (size_t)own->partitions;
    for (size_t i = (size_t)partition * bytes / MAX(layout->bytes, 1);
         i < (size_t)layout->partitions && i * layout->bytes < (size_t)(partition + 1) * bytes;
         i++) {
        if (!own->transfers[i].is_done) {
            return false;
        }
    }
    mark(own, partition);
    return true;
}

int MPI_Parrived(MPI_Request request, int partition, int *flag)
{
    ENTER();
    REQUIRE_POINTER(flag);
    *flag = request == MPI_REQUEST_NULL;
    if (*flag) {
        return MPI_SUCCESS;
    }
    partitioned_t *own = NULL;
    TRY(find(request, false, partition, &own));
    if (!has_arrived(own, partition)) {
        progress_poll();
    }
    *flag = has_arrived(own, partition);
    if (!*flag) {
        progress_charge_poll();
    }
    return MPI_SUCCESS;
}
