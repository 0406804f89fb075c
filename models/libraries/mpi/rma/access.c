/* Put, get and the atomic updates. All are one order: perhaps read, and then apply an operator. */
#include "models/libraries/mpi/datatype/op.h"
#include "models/libraries/mpi/p2p/request.h"
#include "models/libraries/mpi/rma/window.h"

#include <string.h>

typedef struct data {
    const void *address;
    MPI_Count count;
    MPI_Datatype datatype;
} data_t;

typedef struct access {
    order_kind_t kind;
    MPI_Op op;
    const data_t *origin, *result; /* either may be NULL */
    int rank;
    MPI_Aint displacement;
    MPI_Count count;
    MPI_Datatype datatype;
    MPI_Request *request; /* NULL if the call gives none */
} access_t;

typedef struct access_request {
    request_t request;
    operation_t *operation; /* NULL once it has been cleared away */
} access_request_t;

static bool is_done(request_t *request)
{
    const operation_t *operation = ((access_request_t *)request)->operation;
    return operation == NULL || operation_is_over(operation);
}

static int conclude(request_t *request, MPI_Status *status)
{
    operation_t *operation = ((access_request_t *)request)->operation;
    if (operation != NULL) {
        operation_conclude(operation);
    }
    status_set_empty(status);
    return MPI_SUCCESS;
}

static int clean_up(request_t *request)
{
    operation_t *operation = ((access_request_t *)request)->operation;
    if (operation != NULL) {
        operation->watcher = NULL;
    }
    return MPI_SUCCESS;
}

/* The operation is NULL if there was nothing to do. */
static int publish(operation_t *operation, MPI_Request *request)
{
    static const request_kind_t kind = {
        .is_done = is_done, .conclude = conclude, .clean_up = clean_up};
    if (request == NULL) {
        return MPI_SUCCESS;
    }
    access_request_t *own = g_new0(access_request_t, 1);
    own->operation = operation;
    if (operation != NULL) {
        operation->watcher = &own->operation;
    }
    *request = request_publish(&own->request, &kind, true);
    return MPI_SUCCESS;
}

static int check_epoch(const window_t *window, const access_t *access)
{
    TRY(comm_check_rank(window->comm, access->rank, MPI_ERR_RANK));
    const peer_t *peer = peer_find(window, access->rank);
    if (window->lock_of_all != LOCK_NONE || (peer != NULL && peer->lock != LOCK_NONE)) {
        return MPI_SUCCESS;
    }
    REQUIRE(access->request == NULL, MPI_ERR_RMA_SYNC,
            "rank %d is not locked, as a call that gives a request needs", access->rank);
    REQUIRE(window->is_fenced || (peer != NULL && peer->is_started), MPI_ERR_RMA_SYNC,
            "no fence, lock or start has opened an epoch to rank %d", access->rank);
    return MPI_SUCCESS;
}

static int describe(const data_t *data, buffer_t *buffer)
{
    *buffer = buffer_of(NULL, 0, datatype_find(MPI_BYTE));
    return data != NULL ? buffer_describe(data->address, data->count, data->datatype, buffer)
                        : MPI_SUCCESS;
}

/* As between a send and its receive, what is written to may have room to spare. */
static int describe_order(const access_t *access, const buffer_t *data, const buffer_t *result,
                          order_t *order)
{
    reduction_t reduction;
    MPI_Count bytes = 0;
    TRY(reduction_describe(access->op, access->datatype, true, &reduction));
    datatype_t *type = reduction.type;
    REQUIRE(type->is_committed, MPI_ERR_TYPE, "the target's datatype has not been committed");
    REQUIRE(access->count >= 0 && !__builtin_mul_overflow(access->count, type->size, &bytes),
            MPI_ERR_COUNT, "target_count is %ld", (long)access->count);
    *order = (order_t){.kind = access->kind,
                       .wants_reply = access->result != NULL,
                       .op = access->op,
                       .type = type,
                       .data_bytes = data->size,
                       .result_bytes = access->result != NULL ? (size_t)bytes : 0};
    REQUIRE(access->kind == ORDER_SWAP || data->size <= (size_t)bytes, MPI_ERR_TYPE,
            "%zu bytes here do not fit in %ld at the target", data->size, (long)bytes);
    REQUIRE(order->result_bytes <= result->size, MPI_ERR_TYPE,
            "%ld bytes at the target do not fit in %zu here", (long)bytes, result->size);
    REQUIRE(order_combined_bytes(order) == 0 || data->type->scalar == type->scalar, MPI_ERR_TYPE,
            "the origin's and the target's datatypes must be made of the same predefined type");
    return MPI_SUCCESS;
}

static operation_t *start(window_t *window, int rank, order_t order, buffer_t data, buffer_t result)
{
    peer_t *peer = peer_of(window, rank);
    if (window->lock_of_all == LOCK_ASKED && peer->lock == LOCK_NONE) {
        peer->lock = LOCK_ASKED;
        peer_order(window, peer, ORDER_LOCK_ALL, false);
    }
    window->has_fenced_access = window->is_fenced;
    datatype_hold(order.type);
    operation_t *operation = operation_new(window, peer, order);
    if (order.kind == ORDER_SWAP) {
        data.address = memcpy(operation->operands, data.address, data.size);
    }
    operation->data = data;
    operation->result = result;
    buffer_open(&operation->data, true);
    buffer_open(&operation->result, false);
    operation_send(window, peer, operation);
    return operation;
}

static int issue(MPI_Win win, const access_t *access)
{
    USE_WINDOW(window, win);
    if (access->rank == MPI_PROC_NULL) {
        return publish(NULL, access->request);
    }
    buffer_t data;
    buffer_t result;
    order_t order;
    REQUIRE(access->op != MPI_NO_OP || access->result != NULL, MPI_ERR_OP,
            "MPI_NO_OP is only for calls that fetch");
    TRY(check_epoch(window, access));
    TRY(describe(access->op != MPI_NO_OP ? access->origin : NULL, &data));
    TRY(describe(access->result, &result));
    TRY(describe_order(access, &data, &result, &order));
    if (order.data_bytes + order.result_bytes == 0) {
        return publish(NULL, access->request);
    }
    TRY(window_locate(window, access->rank, access->displacement, access->count, order.type,
                      &order.address));
    return publish(start(window, access->rank, order, data, result), access->request);
}

#define ORIGIN (&(data_t){origin_addr, origin_count, origin_datatype})
#define RESULT (&(data_t){result_addr, result_count, result_datatype})
#define TARGET target_rank, target_disp, target_count, target_datatype
#define ORIGIN_PARAMETERS MPI_Count origin_count, MPI_Datatype origin_datatype
#define TARGET_PARAMETERS                                                                          \
    int target_rank, MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype
#define ALL_OF(...) __VA_ARGS__

/* Defines a call, and its twin that gives a request. */
#define DEFINE_ACCESS(plain, with_request, parameters, op, origin, result)                         \
    int plain(ALL_OF parameters, MPI_Win win)                                                      \
    {                                                                                              \
        ENTER();                                                                                   \
        return issue(win, &(access_t){ORDER_ACCESS, op, origin, result, TARGET, NULL});            \
    }                                                                                              \
    int with_request(ALL_OF parameters, MPI_Win win, MPI_Request *request)                         \
    {                                                                                              \
        ENTER();                                                                                   \
        USE_WINDOW(window, win);                                                                   \
        REQUIRE_POINTER(request);                                                                  \
        return issue(win, &(access_t){ORDER_ACCESS, op, origin, result, TARGET, request});         \
    }

DEFINE_ACCESS(MPI_Put_c, MPI_Rput_c,
              (const void *origin_addr, ORIGIN_PARAMETERS, TARGET_PARAMETERS), MPI_REPLACE, ORIGIN,
              NULL)
DEFINE_ACCESS(MPI_Get_c, MPI_Rget_c, (void *origin_addr, ORIGIN_PARAMETERS, TARGET_PARAMETERS),
              MPI_NO_OP, NULL, ORIGIN)
DEFINE_ACCESS(MPI_Accumulate_c, MPI_Raccumulate_c,
              (const void *origin_addr, ORIGIN_PARAMETERS, TARGET_PARAMETERS, MPI_Op op), op,
              ORIGIN, NULL)
DEFINE_ACCESS(MPI_Get_accumulate_c, MPI_Rget_accumulate_c,
              (const void *origin_addr, ORIGIN_PARAMETERS, void *result_addr,
               MPI_Count result_count, MPI_Datatype result_datatype, TARGET_PARAMETERS, MPI_Op op),
              op, ORIGIN, RESULT)

static bool is_predefined(const datatype_t *type)
{
    int combiner = type->recipe.combiner;
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
           combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

int MPI_Fetch_and_op(const void *origin_addr, void *result_addr, MPI_Datatype datatype,
                     int target_rank, MPI_Aint target_disp, MPI_Op op, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    USE_TYPE(type, datatype);
    REQUIRE(is_predefined(type), MPI_ERR_TYPE,
            "the datatype is a derived one; use MPI_Get_accumulate");
    return MPI_Get_accumulate_c(origin_addr, 1, datatype, result_addr, 1, datatype, target_rank,
                                target_disp, 1, datatype, op, win);
}

int MPI_Compare_and_swap(const void *origin_addr, const void *compare_addr, void *result_addr,
                         MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win)
{
    ENTER();
    USE_WINDOW(window, win);
    USE_TYPE(type, datatype);
    char both[2 * sizeof(uint64_t)];
    size_t bytes = (size_t)type->size;
    REQUIRE(is_predefined(type) && type->scalar >= SCALAR_I8 && type->scalar <= SCALAR_U64 &&
                2 * bytes <= sizeof both,
            MPI_ERR_TYPE, "only a predefined integer, logical or byte can be swapped");
    if (target_rank == MPI_PROC_NULL) {
        return MPI_SUCCESS;
    }
    REQUIRE(origin_addr != NULL && compare_addr != NULL, MPI_ERR_BUFFER,
            "the buffer is a null pointer");
    memcpy(both, origin_addr, bytes);
    memcpy(both + bytes, compare_addr, bytes);
    return issue(win, &(access_t){ORDER_SWAP, MPI_REPLACE, &(data_t){both, 2, datatype},
                                  &(data_t){result_addr, 1, datatype}, target_rank, target_disp, 1,
                                  datatype, NULL});
}
