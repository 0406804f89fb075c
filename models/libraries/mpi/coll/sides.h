/* The buffers of collectives that move blocks between ranks. */
#pragma once

#include "models/libraries/mpi/coll/collectives.h"

/* The arguments for one direction: one piece, or a piece for each peer. */
typedef struct side {
    const void *address;
    MPI_Count count;
    MPI_Datatype datatype;
    bool is_irregular;
    numbers_t counts, offsets;
    const MPI_Datatype *datatypes; /* if there is one each, offsets are in bytes */
} side_t;

/* The piece at that position of the buffer. */
int side_use_block(const call_t *call, const side_t *side, int position, buffer_use_t use,
                   block_t *block);

#define SEND_PARAMETERS(count_t) const void *sendbuf, count_t sendcount, MPI_Datatype sendtype
#define RECEIVE_PARAMETERS(count_t) void *recvbuf, count_t recvcount, MPI_Datatype recvtype
#define SENDV_PARAMETERS(count_t, offset_t)                                                        \
    const void *sendbuf, const count_t *sendcounts, const offset_t *sdispls
#define RECEIVEV_PARAMETERS(count_t, offset_t)                                                     \
    void *recvbuf, const count_t *recvcounts, const offset_t *rdispls

#define SEND ((side_t){.address = sendbuf, .count = sendcount, .datatype = sendtype})
#define RECEIVE ((side_t){.address = recvbuf, .count = recvcount, .datatype = recvtype})
#define SENDV(type, types)                                                                         \
    ((side_t){sendbuf, 0, type, true, NUMBERS(sendcounts), NUMBERS(sdispls), types})
#define RECEIVEV(type, types)                                                                      \
    ((side_t){recvbuf, 0, type, true, NUMBERS(recvcounts), NUMBERS(rdispls), types})

/* The five calls in which every rank both sends and receives. Their names differ in case after
 * MPI_ and after MPI_I, so both beginnings are given. */
#define DEFINE_EXCHANGES(All, all, gather_plan, exchange_plan, form, count_t, offset_t, bytes_t)   \
    DEFINE_COLLECTIVE(All##gather, all##gather, form,                                              \
                      (SEND_PARAMETERS(count_t), RECEIVE_PARAMETERS(count_t), MPI_Comm comm),      \
                      gather_plan(call, &SEND, &RECEIVE))                                          \
    DEFINE_COLLECTIVE(All##gatherv, all##gatherv, form,                                            \
                      (SEND_PARAMETERS(count_t), RECEIVEV_PARAMETERS(count_t, offset_t),           \
                       MPI_Datatype recvtype, MPI_Comm comm),                                      \
                      gather_plan(call, &SEND, &RECEIVEV(recvtype, NULL)))                         \
    DEFINE_COLLECTIVE(All##toall, all##toall, form,                                                \
                      (SEND_PARAMETERS(count_t), RECEIVE_PARAMETERS(count_t), MPI_Comm comm),      \
                      exchange_plan(call, &SEND, &RECEIVE))                                        \
    DEFINE_COLLECTIVE(All##toallv, all##toallv, form,                                              \
                      (SENDV_PARAMETERS(count_t, offset_t), MPI_Datatype sendtype,                 \
                       RECEIVEV_PARAMETERS(count_t, offset_t), MPI_Datatype recvtype,              \
                       MPI_Comm comm),                                                             \
                      exchange_plan(call, &SENDV(sendtype, NULL), &RECEIVEV(recvtype, NULL)))      \
    DEFINE_COLLECTIVE(All##toallw, all##toallw, form,                                              \
                      (SENDV_PARAMETERS(count_t, bytes_t), const MPI_Datatype *sendtypes,          \
                       RECEIVEV_PARAMETERS(count_t, bytes_t), const MPI_Datatype *recvtypes,       \
                       MPI_Comm comm),                                                             \
                      exchange_plan(call, &SENDV(MPI_DATATYPE_NULL, sendtypes),                    \
                                    &RECEIVEV(MPI_DATATYPE_NULL, recvtypes)))
