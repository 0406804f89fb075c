/* mpi_threads CASE: calls from several threads of each rank. */
#include "siblings.h"

#include <stdatomic.h>

enum {
    ROUNDS = 8,
    LONG_COUNT = 20000,
    CALLS = 100
};

static int rank, ranks, left, right;
static MPI_Comm comms[THREADS];
static MPI_Request shared_request;
static MPI_Win window;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int count;

/* So that the threads come in another order on each rank. */
static void stagger(int number)
{
    sleep_microseconds(1 + 20L * ((number + rank) % THREADS));
}

static void exchange(int number)
{
    int *out = calloc((size_t)2 * LONG_COUNT, sizeof *out);
    int *in = out + LONG_COUNT;
    stagger(number);
    for (int round = 0; round < ROUNDS; round++) {
        int length = round % 4 == 3 ? LONG_COUNT : 1 + 300 * round;
        out[length - 1] = 100 * rank + 10 * number + round;
        MPI_Sendrecv(out, length, MPI_INT, right, number, in, length, MPI_INT, left, number, WORLD,
                     MPI_STATUS_IGNORE);
        CHECK(in[length - 1] == 100 * left + 10 * number + round);
    }
    free(out);
}

/* Each message goes to exactly one of the threads that probe for it. */
static void claim(int number)
{
    for (int i = 0; number == 0 && i < THREADS - 1; i++) {
        sleep_microseconds(50);
        MPI_Ssend(&(int){1 << i}, 1, MPI_INT, right, 0, WORLD);
    }
    if (number > 0) {
        MPI_Message message = MPI_MESSAGE_NULL;
        int bit = 0;
        MPI_Mprobe(MPI_ANY_SOURCE, 0, WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(&bit, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
        count += bit;
    }
}

static void make_communicators(int number)
{
    stagger(number);
    for (int round = 0; round < 2; round++) {
        MPI_Comm made = MPI_COMM_NULL;
        int sum = 0;
        if (round == 0) {
            MPI_Comm_dup(comms[number], &made);
        } else {
            MPI_Comm_split(comms[number], 0, -rank, &made);
        }
        stagger(THREADS - number);
        MPI_Allreduce(&number, &sum, 1, MPI_INT, MPI_SUM, made);
        CHECK(sum == number * ranks);
        MPI_Comm_free(&made);
    }
}

static void add_under_mutex(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)length, (void)type;
    pthread_mutex_lock(&mutex);
    *(int *)inout += *(int *)in;
    pthread_mutex_unlock(&mutex);
}

/* The operator waits for a thread whose own collective has to go on meanwhile. */
static void reduce_with_callback(int number)
{
    MPI_Op op = MPI_OP_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    int sum = 0;
    if (number == 0) {
        MPI_Op_create(add_under_mutex, 1, &op);
        sleep_microseconds(100);
        MPI_Allreduce(&(int){1}, &sum, 1, MPI_INT, op, comms[0]);
        CHECK(sum == ranks);
        MPI_Op_free(&op);
    } else {
        pthread_mutex_lock(&mutex);
        sleep_microseconds(rank == 0 ? 500 : 1);
        MPI_Ibarrier(comms[1], &request);
        sleep_microseconds(300);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        pthread_mutex_unlock(&mutex);
    }
}

static int key;

static int forget(MPI_Comm comm, int keyval, void *value, void *extra)
{
    (void)comm, (void)keyval, (void)extra;
    sleep_microseconds(100);
    ++*(int *)value;
    return MPI_SUCCESS;
}

static int deletions[THREADS];

static void replace_attribute(int number)
{
    MPI_Comm_set_attr(WORLD, key, &deletions[number]);
}

static void test_attributes(void)
{
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, NULL);
    run_in_threads(THREADS, replace_attribute);
    MPI_Comm_delete_attr(WORLD, key);
    for (int i = 0; i < THREADS; i++) {
        CHECK(deletions[i] == 1);
    }
}

static void end_request(int number, int (*end)(MPI_Request *request), bool is_cancelled)
{
    MPI_Request request = shared_request;
    if (number == 0) {
        MPI_Status status;
        int flag = 0;
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &flag);
        CHECK(flag == is_cancelled);
    } else {
        sleep_microseconds(100);
        end(&request);
    }
}

static int complete(MPI_Request *request)
{
    return MPI_Grequest_complete(*request);
}

static void cancel_receive(int number)
{
    end_request(number, MPI_Cancel, true);
}

static void complete_request(int number)
{
    end_request(number, complete, false);
}

static int count_release(void *extra)
{
    ++*(int *)extra;
    return MPI_SUCCESS;
}

static void test_requests(void)
{
    int releases = 0;
    MPI_Irecv(NULL, 0, MPI_INT, left, 0, comms[0], &shared_request);
    run_in_threads(2, cancel_receive);
    MPI_Grequest_start(NULL, count_release, NULL, &releases, &shared_request);
    run_in_threads(2, complete_request);
    MPI_Grequest_start(NULL, count_release, NULL, &releases, &shared_request);
    MPI_Request_free(&(MPI_Request){shared_request});
    CHECK(releases == 1);
    MPI_Grequest_complete(shared_request);
    CHECK(releases == 2);
}

static MPI_Request partitioned[2];
static int parts[2][THREADS];

static void pass_partition(int number)
{
    stagger(number);
    parts[0][number] = 10 * rank + number;
    MPI_Pready(number, partitioned[0]);
    for (int has_come = 0; !has_come; sleep_microseconds(5)) {
        MPI_Parrived(partitioned[1], number, &has_come);
    }
    CHECK(parts[1][number] == 10 * left + number);
}

static void test_partitions(void)
{
    MPI_Psend_init(parts[0], THREADS, 1, MPI_INT, right, 0, WORLD, MPI_INFO_NULL, &partitioned[0]);
    MPI_Precv_init(parts[1], THREADS, 1, MPI_INT, left, 0, WORLD, MPI_INFO_NULL, &partitioned[1]);
    MPI_Startall(2, partitioned);
    run_in_threads(THREADS, pass_partition);
    MPI_Waitall(2, partitioned, MPI_STATUSES_IGNORE);
    MPI_Request_free(&partitioned[0]);
    MPI_Request_free(&partitioned[1]);
}

/* Each thread's flush clears away operations that the others are waiting for. */
static void fetch_and_flush(int number)
{
    for (int round = 0, last = -1; round < ROUNDS; round++) {
        int old = -1;
        MPI_Fetch_and_op(&(int){1}, &old, MPI_INT, right, 0, MPI_SUM, window);
        if (number % 2 == 0) {
            MPI_Win_flush(right, window);
        } else {
            MPI_Win_flush_all(window);
        }
        CHECK(old > last);
        last = old;
    }
}

static volatile int *memory;

/* One thread spins on the window, and so serves it, while another is blocked in a call. */
static void spin_on_window(int number)
{
    if (number == 0) {
        sleep_microseconds(100);
        MPI_Put(&(int){1}, 1, MPI_INT, right, 1, 1, MPI_INT, window);
        MPI_Win_flush(right, window);
    }
    while (number == 1 && memory[1] == 0) {
    }
}

static void test_window(void)
{
    MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, (void *)&memory, &window);
    memory[0] = memory[1] = 0;
    MPI_Barrier(WORLD);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    run_in_threads(THREADS, fetch_and_flush);
    run_in_threads(2, spin_on_window);
    MPI_Win_unlock_all(window);
    MPI_Barrier(WORLD);
    CHECK(memory[0] == THREADS * ROUNDS);
    MPI_Win_free(&window);
}

static void write_own_file(int number)
{
    char name[32];
    MPI_File file = MPI_FILE_NULL;
    int read = -1;
    snprintf(name, sizeof name, "thread%d.dat", number);
    stagger(number);
    MPI_File_open(comms[number], name, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_ordered(file, &(int){10 * rank + number}, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(comms[number]);
    MPI_File_read_at_all(file, left * (MPI_Offset)sizeof read, &read, 1, MPI_INT,
                         MPI_STATUS_IGNORE);
    CHECK(read == 10 * left + number);
    MPI_File_close(&file);
}

/* A wait must end although the lock is never free, and no other call polls. */
static void wait_among_calls(int number)
{
    if (number == 0) {
        sleep_microseconds(100);
        MPI_Sendrecv(NULL, 0, MPI_INT, right, 0, NULL, 0, MPI_INT, left, 0, comms[1],
                     MPI_STATUS_IGNORE);
        count = -1;
    }
    while (count >= 0) {
        MPI_Comm_compare(WORLD, WORLD, &(int){0});
    }
}

/* An error goes to the handler of its own call, whatever was called while it waited. */
static void fail_after_wait(int number)
{
    if (number == 0) {
        CHECK(MPI_Recv(NULL, 0, MPI_INT, left, 0, comms[2], MPI_STATUS_IGNORE) != MPI_SUCCESS);
    } else {
        sleep_microseconds(100);
        MPI_Send(&rank, 1, MPI_INT, right, 0, comms[2]);
        MPI_Barrier(WORLD);
    }
}

static void test_all(void)
{
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_dup(WORLD, &comms[i]);
    }
    run_in_threads(THREADS, exchange);
    run_in_threads(THREADS, claim);
    CHECK(count == (1 << (THREADS - 1)) - 1);
    run_in_threads(THREADS, make_communicators);
    run_in_threads(2, reduce_with_callback);
    test_attributes();
    test_requests();
    test_partitions();
    test_window();
    run_in_threads(THREADS, write_own_file);
    MPI_Barrier(WORLD);
    run_in_threads(3, wait_among_calls);
    MPI_Comm_set_errhandler(comms[2], MPI_ERRORS_RETURN);
    run_in_threads(2, fail_after_wait);
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Info info = MPI_INFO_NULL;
    char level[32];
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_get_info(session, &info);
    MPI_Info_get_string(info, "thread_level", &(int){sizeof level}, level, &(int){0});
    CHECK(strcmp(level, "MPI_THREAD_MULTIPLE") == 0);
    MPI_Session_finalize(&session);
}

static pthread_barrier_t gate;

/* Rank 0's threads take turns at calls whose only cost is the lock. */
static void time_calls(int number)
{
    for (int i = 0; i < CALLS; i++) {
        MPI_Comm_compare(WORLD, WORLD, &(int){0});
    }
    (void)number;
}

static void time_lock(int threads)
{
    double start = MPI_Wtime();
    run_in_threads(threads, time_calls);
    orrery_metric("each", (MPI_Wtime() - start) / (threads * CALLS), "s", ORRERY_MAX);
}

/* The first thread waits for rank 1, which is late. */
static void ask_during_wait(int number)
{
    pthread_barrier_wait(&gate);
    if (number == 0) {
        sleep_microseconds(rank == 1 ? 2000 : 0);
        MPI_Barrier(WORLD);
        return;
    }
    int own = -1;
    int is_main = 1;
    sleep_microseconds(100);
    double start = MPI_Wtime();
    MPI_Comm_rank(WORLD, &own);
    MPI_Is_thread_main(&is_main);
    CHECK(own == rank && !is_main);
    orrery_metric("query", MPI_Wtime() - start, "s", ORRERY_MAX);
    MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    orrery_metric("message", MPI_Wtime() - start, "s", ORRERY_MAX);
}

static void deadlock(int number)
{
    if (number == 1) {
        MPI_Ssend(NULL, 0, MPI_INT, right, 11, WORLD);
    } else if (number == 2) {
        MPI_Barrier(rank == 0 ? WORLD : MPI_COMM_SELF);
    } else {
        MPI_Recv(NULL, 0, MPI_INT, left, 10, WORLD, MPI_STATUS_IGNORE);
    }
}

/* The second thread starts MPI, and ends it and the rank while the first is blocked in a call. */
static void live_in_second_thread(int number)
{
    int is_main = 0;
    if (number == 1) {
        MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &(int){0});
    }
    pthread_barrier_wait(&gate);
    MPI_Is_thread_main(&is_main);
    CHECK(is_main == number);
    if (number == 0) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    }
    sleep_microseconds(100);
    MPI_Barrier(WORLD);
    MPI_Finalize();
    exit(0);
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "all";
    pthread_barrier_init(&gate, NULL, 2);
    if (strcmp(name, "second") == 0) {
        run_in_threads(2, live_in_second_thread);
    }
    int wanted = strstr(name, "funneled") != NULL ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE;
    int provided = 0;
    MPI_Init_thread(&argc, &argv, wanted, &provided);
    CHECK(provided == wanted);
    MPI_Query_thread(&provided);
    CHECK(provided == wanted);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    if (strstr(name, "lock") == name) {
        time_lock(strcmp(name, "lock-2") == 0 ? 2 : 1);
    } else if (strcmp(name, "funneled") == 0) {
        run_in_threads(2, ask_during_wait);
    } else if (strcmp(name, "deadlock") == 0) {
        run_in_threads(3, deadlock);
    } else {
        test_all();
    }
    MPI_Finalize();
    return 0;
}
