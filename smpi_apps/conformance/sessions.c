/* Sessions, and what else MPI 4 added round communicators. */
#include "conformance.h"

static bool has_value(MPI_Info info, const char *key, const char *expected)
{
    char value[MPI_MAX_INFO_VAL + 1];
    int room = sizeof value;
    int is_set = false;
    MPI_Info_get_string(info, key, &room, value, &is_set);
    MPI_Info_free(&info);
    return expected == NULL
               ? !is_set
               : is_set && strcmp(value, expected) == 0 && room == (int)strlen(value) + 1;
}

static MPI_Info hints_of(MPI_Comm comm)
{
    MPI_Info info = MPI_INFO_NULL;
    MPI_Comm_get_info(comm, &info);
    return info;
}

static MPI_Group ranks_of_parity(MPI_Group all, int parity)
{
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Group_range_incl(all, 1, (int[][3]){{parity, ranks - 1, 2}}, &group);
    return group;
}

static void join_even_and_odd(MPI_Group all)
{
    MPI_Group own = ranks_of_parity(all, rank % 2);
    MPI_Group other = ranks_of_parity(all, 1 - rank % 2);
    MPI_Comm inter = MPI_COMM_NULL;
    int sum = 0;
    MPI_Intercomm_create_from_groups(own, 0, other, 0, "halves", MPI_INFO_NULL,
                                     MPI_ERRORS_ARE_FATAL, &inter);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, inter);
    for (int member = 1 - rank % 2; member < ranks; member += 2) {
        sum -= member;
    }
    CHECK_THAT(sum == 0, "an inter-communicator from two groups has the wrong ranks");
    MPI_Comm_free(&inter);
    MPI_Group_free(&own);
    MPI_Group_free(&other);
}

/* The session's buffer serves its own communicator, and no other. */
static void send_buffered(MPI_Session session, MPI_Comm comm)
{
    int bytes = greatest_size();
    unsigned char *data = pattern(bytes, rank);
    MPI_Request flush = MPI_REQUEST_NULL;
    CHECK(MPI_Bsend(data, bytes, MPI_BYTE, right, 0, comm) == MPI_ERR_BUFFER);
    MPI_Session_attach_buffer(session, MPI_BUFFER_AUTOMATIC, 0);
    CHECK(MPI_Bsend(data, bytes, MPI_BYTE, right, 0, comm) == MPI_SUCCESS);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CHECK(MPI_Bsend(data, bytes, MPI_BYTE, right, 0, WORLD) == MPI_ERR_BUFFER);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Session_iflush_buffer(session, &flush);
    MPI_Recv(data, bytes, MPI_BYTE, left, 0, comm, MPI_STATUS_IGNORE);
    MPI_Wait(&flush, MPI_STATUS_IGNORE);
    CHECK(has_pattern(data, bytes, left));
}

static void shift_without_blocking(MPI_Comm comm)
{
    int bytes = greatest_size();
    unsigned char *data = pattern(bytes, rank);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status = {.MPI_ERROR = MPI_ERR_OTHER};
    MPI_Isendrecv_replace(data, bytes, MPI_BYTE, right, 3, MPI_ANY_SOURCE, 3, comm, &request);
    for (int is_done = false; !is_done;) {
        MPI_Request_get_status_all(1, &request, &is_done, &status);
    }
    CHECK(request != MPI_REQUEST_NULL && status.MPI_SOURCE == left &&
          status.MPI_ERROR == MPI_SUCCESS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(has_pattern(data, bytes, left));
}

static void split_by_node(MPI_Info info)
{
    MPI_Comm parts[2];
    int likeness = MPI_UNEQUAL;
    MPI_Info_set(info, "mpi_hw_resource_type", "mpi_shared_memory");
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &parts[0]);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &parts[1]);
    MPI_Comm_compare(parts[0], parts[1], &likeness);
    CHECK(likeness == MPI_CONGRUENT);
    MPI_Comm_free(&parts[0]);
    MPI_Comm_free(&parts[1]);
}

void test_sessions(void)
{
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Info info = MPI_INFO_NULL;
    int likeness = MPI_UNEQUAL;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    CHECK(MPI_Group_from_session_pset(session, "mpi://NONE", &all) == MPI_ERR_ARG);
    MPI_Session_get_pset_info(session, "mpi://SELF", &info);
    CHECK(has_value(info, "mpi_size", "1"));

    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_no_any_tag", "true");
    MPI_Info_set(info, "unheard_of", "true");
    MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
    MPI_Comm_create_from_group(all, "all", info, MPI_ERRORS_RETURN, &comm);
    MPI_Comm_compare(comm, WORLD, &likeness);
    CHECK(likeness == MPI_CONGRUENT);
    CHECK(has_value(hints_of(comm), "mpi_assert_no_any_tag", "true"));
    CHECK(has_value(hints_of(WORLD), "mpi_assert_no_any_tag", "false"));
    CHECK(has_value(hints_of(comm), "unheard_of", NULL));

    MPI_Comm children = WORLD;
    CHECK(MPI_Comm_spawn("any", MPI_ARGV_NULL, 1, info, 0, comm, &children, MPI_ERRCODES_IGNORE) ==
          MPI_ERR_UNSUPPORTED_OPERATION);
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Comm_get_name(children, name, &(int){0});
    CHECK(strcmp(name, "MPI_COMM_NULL") == 0);
    if (ranks > 1) {
        join_even_and_odd(all);
    }
    send_buffered(session, comm);
    shift_without_blocking(comm);
    split_by_node(info);
    MPI_Info_free(&info);
    MPI_Comm_free(&comm);
    MPI_Group_free(&all);
    MPI_Session_finalize(&session);
    CHECK(session == MPI_SESSION_NULL);
}
