/* One-sided access under each kind of synchronisation. */
#include "conformance.h"

static MPI_Group group_of(int member)
{
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group one = MPI_GROUP_NULL;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &member, &one);
    return one;
}

static MPI_Datatype every(int stride, int count)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_vector(count, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static void put_and_get(int bytes)
{
    unsigned char *memory = NULL;
    unsigned char *fetched = allocate(bytes, 1);
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(pattern(bytes, rank), bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    CHECK(has_pattern(memory, bytes, left));
    MPI_Get(fetched, bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    CHECK(has_pattern(fetched, bytes, rank));

    MPI_Win_post(group_of(right), 0, window);
    MPI_Win_start(group_of(left), 0, window);
    MPI_Put(pattern(bytes, rank + 1), bytes, MPI_BYTE, left, 0, bytes, MPI_BYTE, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    CHECK(has_pattern(memory, bytes, right + 1));
    MPI_Win_free(&window);
}

static void count_together(void)
{
    int counters[6] = {0};
    int old = 0;
    int wins = 0;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Datatype every_other = every(2, 2);
    MPI_Win_create(counters, sizeof counters, sizeof(int), MPI_INFO_NULL, WORLD, &window);

    /* Not atomic, so only the lock keeps the count right. */
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Get(&old, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
    old++;
    MPI_Put(&old, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    MPI_Barrier(WORLD);

    int addends[2] = {1, 2};
    int zero = 0;
    MPI_Win_lock_all(0, window);
    MPI_Accumulate(addends, 2, MPI_INT, 0, 1, 1, every_other, MPI_SUM, window);
    MPI_Fetch_and_op(addends, &old, MPI_INT, 0, 4, MPI_SUM, window);
    MPI_Compare_and_swap(addends, &zero, &wins, MPI_INT, 0, 5, window);
    MPI_Win_unlock_all(window);
    int totals[2] = {old, wins == 0};
    MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Win_free(&window);
    CHECK(totals[0] == ranks * (ranks - 1) / 2 && totals[1] == 1);
    CHECK(rank != 0 ||
          memcmp(counters, (int[]){ranks, ranks, 0, 2 * ranks, ranks, 1}, sizeof counters) == 0);
}

/* Odd ranks ask for nothing. Each of the others has one integer, and perhaps a page for it. */
static void share_memory(bool is_contiguous)
{
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Info info = MPI_INFO_NULL;
    MPI_Win window = MPI_WIN_NULL;
    char *own = NULL;
    char *first = NULL;
    int local = 0;
    int locals = 0;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &local);
    MPI_Comm_size(node, &locals);
    MPI_Info_create(&info);
    MPI_Info_set(info, "alloc_shared_noncontig", is_contiguous ? "false" : "true");
    MPI_Win_allocate_shared(local % 2 == 0 ? sizeof(int) : 0, 1, info, node, &own, &window);
    MPI_Info_free(&info);
    CHECK((own == NULL) == (local % 2 == 1 && !is_contiguous));
    MPI_Win_fence(0, window);
    MPI_Put(&local, local % 2 == 0, MPI_INT, local, 0, local % 2 == 0, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_shared_query(window, MPI_PROC_NULL, &(MPI_Aint){0}, &(int){0}, &first);
    for (int other = 0; other < locals; other += 2) {
        MPI_Aint size = 0;
        char *base = NULL;
        MPI_Win_shared_query(window, other, &size, &(int){0}, &base);
        CHECK(size == sizeof(int) && memcmp(base, &other, sizeof other) == 0);
        CHECK(base - first == (is_contiguous ? 4L : 4096L) * (other / 2));
    }
    char value[8] = "";
    MPI_Win_get_info(window, &info);
    MPI_Info_get(info, "alloc_shared_noncontig", sizeof value - 1, value, &(int){0});
    CHECK(strcmp(value, is_contiguous ? "false" : "true") == 0);
    MPI_Info_free(&info);
    MPI_Win_free(&window);
}

static void query_unshared_memory(void)
{
    const MPI_Aint wide_unit = 1L << 33;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Aint size = 0;
    MPI_Aint unit = 0;
    void *base = NULL;
    MPI_Win_create_c(sizes, sizeof sizes, wide_unit, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_shared_query_c(window, rank, &size, &unit, &base);
    CHECK(base == sizes && size == sizeof sizes && unit == wide_unit);
    MPI_Win_shared_query_c(window, right, &size, &unit, &base);
    CHECK(right == rank || size == 0);
    MPI_Win_free(&window);
}

/* One datatype reaches two attached integers, past one that is not attached. */
static void attach_memory(void)
{
    int cells[3] = {0};
    MPI_Aint own = 0;
    MPI_Aint addresses[MOST_RANKS];
    MPI_Win window = MPI_WIN_NULL;
    MPI_Datatype ends = every(2, 2);
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_attach(window, &cells[0], sizeof(int));
    MPI_Win_attach(window, &cells[2], sizeof(int));
    CHECK(MPI_Win_attach(window, cells, sizeof cells) == MPI_ERR_RMA_ATTACH);
    MPI_Get_address(cells, &own);
    MPI_Allgather(&own, 1, MPI_AINT, addresses, 1, MPI_AINT, WORLD);
    int values[3] = {rank + 1, rank + 2};
    MPI_Win_fence(0, window);
    CHECK(MPI_Put(values, 2, MPI_INT, right, addresses[right], 1, ends, window) == MPI_SUCCESS);
    CHECK(MPI_Put(values, 3, MPI_INT, right, addresses[right], 3, MPI_INT, window) ==
          MPI_ERR_RMA_RANGE);
    MPI_Win_fence(0, window);
    CHECK(cells[0] == left + 1 && cells[1] == 0 && cells[2] == left + 2);
    CHECK(MPI_Win_detach(window, &cells[2]) == MPI_SUCCESS);
    CHECK(MPI_Win_detach(window, &cells[2]) == MPI_ERR_RMA_ATTACH);
    MPI_Win_free(&window);
    MPI_Type_free(&ends);
}

void test_windows(void)
{
    for (int i = 0; i < size_count; i++) {
        put_and_get(sizes[i]);
    }
    for (int bytes = 1023; bytes <= 1025; bytes++) {
        put_and_get(bytes); /* where the data stops travelling with its order */
    }
    count_together();
    share_memory(true);
    share_memory(false);
    query_unshared_memory();
    attach_memory();
}

/* Each buffer is spoilt or read as soon as its request is done. */
void test_window_requests(void)
{
    unsigned char *memory = NULL;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Win_allocate_c(greatest_size(), 1, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_lock_all(0, window);
    for (int i = 0; i < size_count; i++) {
        int bytes = sizes[i];
        unsigned char *data = pattern(bytes, rank + i);
        unsigned char *old = allocate(bytes, 1);
        MPI_Rput_c(data, bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, window, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        memset(data, 0, (size_t)bytes);
        MPI_Win_flush(right, window);
        MPI_Rget(data, bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, window, &request);
        for (int is_done = 0; !is_done;) {
            MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        }
        CHECK(has_pattern(data, bytes, rank + i));

        MPI_Raccumulate(data, bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, MPI_BXOR, window,
                        &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        memset(data, 0, (size_t)bytes);
        memset(old, 1, (size_t)bytes);
        MPI_Rget_accumulate(pattern(bytes, rank), bytes, MPI_BYTE, old, bytes, MPI_BYTE, right, 0,
                            bytes, MPI_BYTE, MPI_REPLACE, window, &request);
        MPI_Win_flush_all(window); /* the request outlives its operation */
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(memcmp(old, data, (size_t)bytes) == 0);
    }
    MPI_Win_unlock_all(window);
    MPI_Barrier(WORLD);
    CHECK(has_pattern(memory, sizes[size_count - 1], left));
    MPI_Win_free(&window);
}

enum {
    CELLS = 1200,
    UPDATES = 16
};

/* Updates some of the cells on the right, and does the same to `model`, which is a copy of them.
 * Returns what it will fetch, followed by what it should. */
static int *update_at_random(MPI_Win window, int *model, int count)
{
    static const MPI_Op ops[] = {MPI_SUM, MPI_BXOR, MPI_REPLACE, MPI_NO_OP};
    MPI_Op op = ops[draw(LENGTH(ops))];
    int stride = 1 + draw(2);
    int first = draw(CELLS - count * stride);
    int salt = draw(1000) + rank;
    int *values = allocate(count, sizeof(int));
    int *fetched = allocate(2 * count, sizeof(int));
    bool fetches = draw(2) == 0 || op == MPI_NO_OP;
    for (int i = 0, at = first; i < count; i++, at += stride) {
        values[i] = salt + i;
        fetched[count + i] = fetches ? model[at] : 0;
        model[at] = op == MPI_SUM       ? model[at] + values[i]
                    : op == MPI_BXOR    ? model[at] ^ values[i]
                    : op == MPI_REPLACE ? values[i]
                                        : model[at];
    }
    MPI_Datatype cells = every(stride, count);
    if (fetches) {
        MPI_Get_accumulate(values, count, MPI_INT, fetched, count, MPI_INT, right, first, 1, cells,
                           op, window);
    } else {
        MPI_Accumulate(values, count, MPI_INT, right, first, 1, cells, op, window);
    }
    MPI_Type_free(&cells);
    return fetched;
}

/* Short updates follow long ones with no flush between, and must not overtake them. */
void test_window_updates(void)
{
    int *cells = allocate(CELLS, sizeof(int));
    int *model = allocate(CELLS, sizeof(int));
    int *fetched[UPDATES];
    int counts[UPDATES];
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_create(cells, CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, window);
    for (int i = 0; i < UPDATES; i++) {
        counts[i] = i % 2 == 0 ? CELLS / 4 + draw(CELLS / 5) : 1 + draw(8);
        fetched[i] = update_at_random(window, model, counts[i]);
    }
    MPI_Win_unlock(right, window);
    for (int i = 0; i < UPDATES; i++) {
        CHECK(memcmp(fetched[i], fetched[i] + counts[i], (size_t)counts[i] * sizeof(int)) == 0);
    }
    MPI_Sendrecv_replace(model, CELLS, MPI_INT, right, 0, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_free(&window);
    CHECK(memcmp(cells, model, CELLS * sizeof(int)) == 0);
}

/* Rank 0 sets its first cell to 1 and then to 2 under its lock, so the others must all read 2. Then
 * a token goes round the second cells, for which ranks wait with and without calls. */
void test_window_locks(void)
{
    volatile int cells[2] = {0};
    int seen = 0;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_create((void *)cells, sizeof cells, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        cells[0] = 1;
    }
    MPI_Barrier(WORLD);
    if (rank == 0) {
        for (int i = 0; i < 20; i++) {
            orrery_compute(1e4, 0);
            MPI_Win_sync(window);
        }
        cells[0] = 2;
        MPI_Win_unlock(0, window);
    }
    MPI_Win_lock_all(0, window);
    MPI_Get(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_flush_local(0, window);
    CHECK(seen == 2);
    while (rank % 3 == 1 && cells[1] == 0) {
    }
    while (rank % 3 == 2 && cells[1] == 0) {
        MPI_Win_sync(window);
    }
    while (rank > 0 && cells[1] == 0) {
        MPI_Win_flush(rank, window);
    }
    int token = cells[1] + 1;
    MPI_Put(&token, 1, MPI_INT, right, 1, 1, MPI_INT, window);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    CHECK(cells[1] == left + 1);
}

static void misuse_accesses(MPI_Win window)
{
    int cell = 0;
    float real = 0;
    CHECK(MPI_Put(&cell, 1, MPI_INT, ranks, 0, 1, MPI_INT, window) == MPI_ERR_RANK);
    CHECK(MPI_Put(&cell, 1, MPI_INT, right, -1, 1, MPI_INT, window) == MPI_ERR_DISP);
    CHECK(MPI_Get(&cell, 1, MPI_INT, right, 1, 1, MPI_INT, window) == MPI_ERR_RMA_RANGE);
    CHECK(MPI_Get(&cell, 1, MPI_INT, right, 1L << 62, 1, MPI_INT, window) == MPI_ERR_RMA_RANGE);
    CHECK(MPI_Get(&cell, 1, MPI_INT, right, 0, -1, MPI_INT, window) == MPI_ERR_COUNT);
    CHECK(MPI_Get(&cell, 1, MPI_SHORT, right, 0, 1, MPI_INT, window) == MPI_ERR_TYPE);
    CHECK(MPI_Accumulate(&cell, 1, MPI_INT, right, 0, 1, MPI_INT, MPI_NO_OP, window) == MPI_ERR_OP);
    CHECK(MPI_Accumulate(&real, 1, MPI_FLOAT, right, 0, 1, MPI_INT, MPI_SUM, window) ==
          MPI_ERR_TYPE);
    CHECK(MPI_Compare_and_swap(&real, &real, &cell, MPI_FLOAT, right, 0, window) == MPI_ERR_TYPE);
    CHECK(MPI_Win_attach(window, &cell, sizeof cell) == MPI_ERR_RMA_FLAVOR);
}

void test_window_errors(void)
{
    int cell = 0;
    int copy = 0;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    CHECK(MPI_Get(&copy, 1, MPI_INT, right, 0, 1, MPI_INT, window) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_unlock(right, window) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_flush(right, window) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_complete(window) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_test(window, &copy) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_lock(0, right, 0, window) == MPI_ERR_LOCKTYPE);
    CHECK(MPI_Win_fence(1, window) == MPI_ERR_ASSERT);

    MPI_Win_fence(0, window);
    misuse_accesses(window);
    CHECK(MPI_Rget(&copy, 1, MPI_INT, right, 0, 1, MPI_INT, window, &(MPI_Request){0}) ==
          MPI_ERR_RMA_SYNC);
    MPI_Get(&copy, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    CHECK(MPI_Win_lock_all(0, window) == MPI_ERR_RMA_SYNC);
    MPI_Win_fence(0, window);

    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, window);
    CHECK(MPI_Win_lock(MPI_LOCK_SHARED, right, 0, window) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_unlock_all(window) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_start(MPI_GROUP_EMPTY, 0, window) == MPI_ERR_RMA_SYNC);
    CHECK(MPI_Win_free(&window) == MPI_ERR_RMA_SYNC);
    MPI_Win_unlock(right, window);
    CHECK(MPI_Win_free(&window) == MPI_SUCCESS);
}
