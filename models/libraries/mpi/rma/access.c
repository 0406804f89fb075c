/* Put, get and the atomic updates. All are one order: apply an operator, and perhaps reply. */
#include "models/libraries/mpi/rma/window.h"

#include <string.h>

typedef struct data {
    const void *address;
    int count;
    MPI_Datatype datatype;
} data_t;

typedef struct access {
    order_kind_t kind;
    MPI_Op op;
    const data_t *origin, *result; /* either may be NULL */
    int rank;
    MPI_Aint displacement;
    data_t target;
} access_t;

static int describe(const data_t *data, size_t target_bytes, buffer_t *buffer)
{
    if (data == NULL) {
        *buffer = buffer_of(NULL, 0, datatype_find(MPI_BYTE));
        return MPI_SUCCESS;
    }
    TRY(buffer_describe(data->address, data->count, data->datatype, buffer));
    REQUIRE(buffer->size == target_bytes, MPI_ERR_TYPE,
            "%zu bytes here do not match %zu at the target", buffer->size, target_bytes);
    return MPI_SUCCESS;
}

static int check_target(const window_t *window, const access_t *access, reduction_t *reduction)
{
    TRY(comm_check_rank(window->comm, access->rank, MPI_ERR_RANK));
    REQUIRE(window->is_fenced ||
                (window->targets[access->rank] & (TARGET_LOCKED | TARGET_STARTED)) != 0,
            MPI_ERR_RMA_SYNC, "no fence, lock or start has opened an epoch to rank %d",
            access->rank);
    REQUIRE_COUNT(access->target.count);
    return reduction_describe(access->op, access->target.datatype, true, reduction);
}

static int issue(MPI_Win win, const access_t *access)
{
    USE_WINDOW(window, win);
    if (access->rank == MPI_PROC_NULL) {
        return MPI_SUCCESS;
    }
    reduction_t reduction;
    buffer_t origin;
    buffer_t result;
    TRY(check_target(window, access, &reduction));
    size_t bytes = (size_t)(access->target.count * reduction.type->size);
    TRY(describe(access->op != MPI_NO_OP ? access->origin : NULL,
                 access->kind == ORDER_SWAP ? 2 * bytes : bytes, &origin));
    TRY(describe(access->result, bytes, &result));
    if (bytes == 0) {
        return MPI_SUCCESS;
    }
    order_t order = {
        access->kind,         access->result != NULL,        access->op,  access->target.count,
        access->displacement, datatype_hold(reduction.type), origin.size, ""};
    if (order.wants_reply) {
        buffer_open(&result, false);
        window_receive(window, access->rank, TAG_REPLY, result);
    } else {
        window->targets[access->rank] |=
            TARGET_WRITTEN; /* a reply shows that the order was served */
    }
    bool is_short = origin.size <= ORDER_SHORT_DATA;
    datatype_pack(origin.type, origin.address, order.data, is_short ? origin.size : 0);
    window_send_order(window, access->rank, &order);
    if (!is_short) {
        buffer_open(&origin, true);
        window_send(window, access->rank, TAG_DATA, origin);
    }
    return MPI_SUCCESS;
}

#define ORIGIN (&(data_t){origin_addr, origin_count, origin_datatype})
#define TARGET                                                                                     \
    target_rank, target_disp, (data_t)                                                             \
    {                                                                                              \
        NULL, target_count, target_datatype                                                        \
    }
#define TARGET_PARAMETERS                                                                          \
    int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype

int MPI_Put(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
            TARGET_PARAMETERS, MPI_Win win)
{
    ENTER();
    return issue(win, &(access_t){ORDER_UPDATE, MPI_REPLACE, ORIGIN, NULL, TARGET});
}

int MPI_Get(void *origin_addr, int origin_count, MPI_Datatype origin_datatype, TARGET_PARAMETERS,
            MPI_Win win)
{
    ENTER();
    return issue(win, &(access_t){ORDER_UPDATE, MPI_NO_OP, NULL, ORIGIN, TARGET});
}

int MPI_Accumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
                   TARGET_PARAMETERS, MPI_Op op, MPI_Win win)
{
    ENTER();
    return issue(win, &(access_t){ORDER_UPDATE, op, ORIGIN, NULL, TARGET});
}

int MPI_Get_accumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
                       void *result_addr, int result_count, MPI_Datatype result_datatype,
                       TARGET_PARAMETERS, MPI_Op op, MPI_Win win)
{
    ENTER();
    data_t result = {result_addr, result_count, result_datatype};
    return issue(win, &(access_t){ORDER_UPDATE, op, ORIGIN, &result, TARGET});
}

int MPI_Fetch_and_op(const void *origin_addr, void *result_addr, MPI_Datatype datatype,
                     int target_rank, MPI_Aint target_disp, MPI_Op op, MPI_Win win)
{
    ENTER();
    return MPI_Get_accumulate(origin_addr, 1, datatype, result_addr, 1, datatype, target_rank,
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
    REQUIRE(type->run_count == 0 && 2 * bytes <= sizeof both, MPI_ERR_TYPE,
            "only an integer can be swapped");
    memcpy(both, origin_addr, bytes);
    memcpy(both + bytes, compare_addr, bytes);
    return issue(win, &(access_t){ORDER_SWAP,
                                  MPI_REPLACE,
                                  &(data_t){both, 2, datatype},
                                  &(data_t){result_addr, 1, datatype},
                                  target_rank,
                                  target_disp,
                                  {NULL, 1, datatype}});
}
