/* Splitting a communicator by the parts of the emulated nodes that its ranks share. */
#include "models/hardware/node/node.h"
#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/core/info.h"

#define RESOURCE_KEY "mpi_hw_resource_type"

typedef enum level {
    LEVEL_NODE,
    LEVEL_SOCKET,
    LEVEL_DOMAIN,
    LEVEL_CACHE,
    LEVEL_CORE,
    LEVEL_COUNT
} level_t;

/* hwloc's name for each, and then others in use. */
static const char *const level_names[LEVEL_COUNT][2] = {
    {"hwloc://Machine", "mpi_shared_memory|node|host"},
    {"hwloc://Package", "socket"},
    {"hwloc://NUMANode", "numa"},
    {"hwloc://L3Cache", "l3|l3ucache"},
    {"hwloc://Core", "pu|hwthread|cpu|l[12][dui]?cache"}};

/* LEVEL_COUNT if there is none of that name. */
static level_t level_named(const char *name)
{
    level_t level = name != NULL ? LEVEL_NODE : LEVEL_COUNT;
    for (; level < LEVEL_COUNT; level++) {
        g_autofree char *pattern =
            g_strdup_printf("^(hwloc://)?(%s|%s)$", level_names[level][0] + sizeof "hwloc://" - 1,
                            level_names[level][1]);
        if (g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            break;
        }
    }
    return level;
}

static bool shares_with(int rank, level_t level)
{
    const seat_t *own = seat_of_rank(rank_self());
    const seat_t *other = seat_of_rank(rank);
    const bool is_same[] = {true, own->socket == other->socket, own->domain == other->domain,
                            own->cache == other->cache, own->core == other->core};
    return ranks_share_node(rank, rank_self()) && is_same[level];
}

/* The lowest rank of the job that shares the caller's part. */
static int color_at(level_t level)
{
    const GArray *members = node_of_rank(rank_self())->members;
    for (guint i = 0; level < LEVEL_COUNT && i < members->len; i++) {
        if (shares_with(g_array_index(members, int, i), level)) {
            return g_array_index(members, int, i);
        }
    }
    return MPI_UNDEFINED;
}

/* The largest part that not all of the group share. */
static level_t dividing_level(const group_t *group)
{
    level_t dividing = LEVEL_COUNT;
    for (int i = 0; i < group->size; i++) {
        for (level_t level = LEVEL_NODE; level < dividing; level++) {
            dividing = shares_with(group_world_rank(group, i), level) ? dividing : level;
        }
    }
    return dividing;
}

static int choose_color(const comm_t *comm, int split_type, MPI_Info info, int *color)
{
    const char *set = info_value(info, "mpi_pset_name");
    if (split_type == MPI_UNDEFINED) {
        *color = MPI_UNDEFINED;
    } else if (split_type == MPI_COMM_TYPE_SHARED) {
        *color = color_at(LEVEL_NODE);
    } else if (split_type == MPI_COMM_TYPE_RESOURCE_GUIDED && set != NULL) {
        *color = g_str_equal(set, PSET_WORLD)  ? 0
                 : g_str_equal(set, PSET_SELF) ? rank_self()
                                               : MPI_UNDEFINED;
    } else if (split_type == MPI_COMM_TYPE_HW_UNGUIDED) {
        level_t level = dividing_level(comm->local);
        *color = color_at(level);
        if (level < LEVEL_COUNT && info != MPI_INFO_NULL && info != MPI_INFO_ENV) {
            return MPI_Info_set(info, RESOURCE_KEY, level_names[level][0]);
        }
    } else {
        REQUIRE(split_type == MPI_COMM_TYPE_HW_GUIDED ||
                    split_type == MPI_COMM_TYPE_RESOURCE_GUIDED,
                MPI_ERR_ARG, "%d is not an MPI_COMM_TYPE_ value or MPI_UNDEFINED", split_type);
        *color = color_at(level_named(info_value(info, RESOURCE_KEY)));
    }
    return MPI_SUCCESS;
}

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm)
{
    ENTER();
    USE_COMM(parent, comm);
    int color = MPI_UNDEFINED;
    TRY(info_check(info));
    TRY(choose_color(parent, split_type, info, &color));
    TRY(MPI_Comm_split(comm, color, key, newcomm));
    return *newcomm != MPI_COMM_NULL ? hints_accept(*newcomm, info) : MPI_SUCCESS;
}

/* A rank is bound to one core, and so to one part of each kind. */
int MPI_Get_hw_resource_info(MPI_Info *hw_info)
{
    ENTER();
    TRY(MPI_Info_create(hw_info));
    for (level_t level = LEVEL_NODE; level < LEVEL_COUNT; level++) {
        TRY(MPI_Info_set(*hw_info, level_names[level][0], "true"));
    }
    return MPI_SUCCESS;
}
