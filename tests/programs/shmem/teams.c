/* Seeded splits of splits, against lists of members, and collectives and contexts on each team. */
#include "suite.h"

#include <complex.h>

enum {
    MOST_PES = 20,
    LONGEST = 70
};

typedef struct team {
    shmem_team_t handle;
    int size, own;         /* own is -1 outside it */
    int members[MOST_PES]; /* as the world numbers them */
} team_t;

static team_t subset(const team_t *parent, shmem_team_t handle, int start, int stride, int size)
{
    team_t team = {handle, size, -1, {0}};
    for (int i = 0; i < size; i++) {
        team.members[i] = parent->members[start + i * stride];
        team.own = team.members[i] == me ? i : team.own;
    }
    return team;
}

static void test_movements(const team_t *team)
{
    static short source[3 * MOST_PES];
    static short dest[5][3 * MOST_PES];
    for (int i = 0; i < LENGTH(source); i++) {
        source[i] = (short)(100 * me + i);
    }
    CHECK(shmem_sync(team->handle) == 0);
    shmem_broadcast(team->handle, dest[0], source, 2, team->size - 1);
    shmem_fcollect(team->handle, dest[1], source, 2);
    shmem_collectmem(team->handle, dest[2], source, (size_t)(me % 3) * sizeof *source);
    shmem_alltoall(team->handle, dest[3], source, 3);
    shmem_alltoalls(team->handle, dest[4], source, 2, 3, 1);
    CHECK(dest[0][1] == 100 * team->members[team->size - 1] + 1);
    const short *collected = dest[2];
    for (int i = 0; i < team->size; i++) {
        int first = 100 * team->members[i];
        CHECK(dest[1][2 * i + 1] == first + 1);
        for (int j = 0; j < team->members[i] % 3; j++) {
            CHECK(*collected++ == first + j);
        }
        CHECK(dest[3][3 * i + 2] == first + 3 * team->own + 2);
        CHECK(dest[4][2 * i] == first + 3 * team->own);
    }
}

/* They follow each other with nothing between, in types of different sizes. */
#define CHECK_REDUCTION(call, type, count, term, expression)                                       \
    {                                                                                              \
        static type values[count];                                                                 \
        int pe = me;                                                                               \
        values[(count)-1] = (type)(term);                                                          \
        CHECK(call(team->handle, values, values, count) == 0);                                     \
        type a = 0;                                                                                \
        for (int i = 0; i < team->size; i++) {                                                     \
            pe = team->members[i];                                                                 \
            type b = (type)(term);                                                                 \
            a = i == 0 ? b : (type)(expression);                                                   \
        }                                                                                          \
        CHECK(values[(count)-1] == a);                                                             \
    }

static void test_reductions(const team_t *team)
{
    CHECK_REDUCTION(shmem_sum_reduce, unsigned char, 9, 200 + pe, a + b)
    CHECK_REDUCTION(shmem_max_reduce, long double, 9, -pe, a > b ? a : b)
    CHECK_REDUCTION(shmem_min_reduce, unsigned, 9, 2 - pe, a < b ? a : b)
    CHECK_REDUCTION(shmem_prod_reduce, double complex, 9, pe % 2 == 0 ? I : 2, (a) * (b))
    CHECK_REDUCTION(shmem_xor_reduce, int8_t, LONGEST, 9 * pe, a ^ b)
    CHECK_REDUCTION(shmem_and_reduce, size_t, 1, ~(1 << pe), (a) & (b))
    CHECK_REDUCTION(shmem_or_reduce, uint16_t, LONGEST, 5 * pe, a | b)
}

/* The team's context numbers PEs as the team does, and destroying the team completes it. */
static void test_and_destroy(const team_t *team)
{
    static int from[2];
    CHECK(shmem_team_my_pe(team->handle) == team->own);
    CHECK(shmem_team_n_pes(team->handle) == (team->own >= 0 ? team->size : -1));
    shmem_ctx_t ctx = SHMEM_CTX_DEFAULT;
    shmem_team_t owner = SHMEM_TEAM_WORLD;
    CHECK((shmem_team_create_ctx(team->handle, 0, &ctx) == 0) == (team->own >= 0));
    CHECK((shmem_ctx_get_team(ctx, &owner) == 0) == (team->own >= 0) && owner == team->handle);
    if (team->own >= 0) {
        for (int i = 0; i < team->size; i++) {
            CHECK(shmem_team_translate_pe(team->handle, i, SHMEM_TEAM_WORLD) == team->members[i]);
            CHECK(shmem_team_translate_pe(SHMEM_TEAM_WORLD, team->members[i], team->handle) == i);
        }
        CHECK(shmem_team_translate_pe(team->handle, team->size, SHMEM_TEAM_WORLD) == -1);
        test_movements(team);
        test_reductions(team);
        int next = (team->own + 1) % team->size;
        from[0] = me;
        shmem_team_sync(team->handle);
        CHECK(shmem_g(ctx, &from[0], next) == team->members[next]);
        shmem_p(ctx, &from[1], me + 1, next);
        shmem_team_destroy(team->handle);
        CHECK(shmem_g(&from[1], team->members[next]) == me + 1);
    }
}

static team_t split_at_random(const team_t *parent)
{
    int stride = (int)(1 + draw(2));
    int start = (int)draw((parent->size + 2) / 3);
    int size = (parent->size - 1 - start) / stride + 1;
    if (draw(2) == 0) {
        start += (size - 1) * stride;
        stride = -stride;
    }
    shmem_team_t handle = SHMEM_TEAM_WORLD;
    shmem_team_config_t config = {size};
    int result = shmem_team_split_strided(parent->handle, start, stride, size, &config,
                                          SHMEM_TEAM_NUM_CONTEXTS, &handle);
    CHECK((result == 0) == (parent->own >= 0));
    config.num_contexts = 0;
    CHECK(shmem_team_get_config(handle, SHMEM_TEAM_NUM_CONTEXTS, &config) != 0 ||
          config.num_contexts == size);
    return subset(parent, handle, start, stride, size);
}

static void test_grid(const team_t *world, int width)
{
    shmem_team_t x = SHMEM_TEAM_INVALID;
    shmem_team_t y = SHMEM_TEAM_INVALID;
    CHECK(shmem_team_split_2d(world->handle, width, NULL, 0, &x, NULL, 0, &y) == 0);
    int in_row = 0;
    int in_column = 0;
    for (int pe = 0; pe < pes; pe++) {
        in_row += pe / width == me / width;
        in_column += pe % width == me % width;
    }
    team_t row = subset(world, x, me - me % width, 1, in_row);
    team_t column = subset(world, y, me % width, width, in_column);
    test_and_destroy(&row);
    shmem_barrier_all();
    test_and_destroy(&column);
    shmem_barrier_all();
}

/* Only PE 0 joins, so only its slots fill, but every PE hears of that. */
static void test_running_out(void)
{
    shmem_team_t teams[300];
    int made = 0;
    while (shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 1, NULL, 0, &teams[made]) == 0) {
        CHECK(++made < LENGTH(teams));
    }
    CHECK(made == 254 && teams[made] == SHMEM_TEAM_INVALID);
    while (made > 0) {
        shmem_team_destroy(teams[--made]);
    }
}

void test_teams(void)
{
    team_t world = {SHMEM_TEAM_WORLD, pes, me, {0}};
    for (int pe = 0; pe < pes; pe++) {
        world.members[pe] = pe;
    }
    shmem_team_t none = SHMEM_TEAM_WORLD;
    CHECK(shmem_team_split_strided(SHMEM_TEAM_WORLD, 1, 1, pes, NULL, 0, &none) != 0);
    CHECK(none == SHMEM_TEAM_INVALID);
    if (pes <= 3) {
        test_running_out();
    }
    for (int round = 0; round < 3; round++) {
        team_t child = split_at_random(&world);
        team_t grandchild = split_at_random(&child);
        test_and_destroy(&child);
        shmem_barrier_all();
        test_and_destroy(&grandchild);
        shmem_barrier_all();
    }
    test_grid(&world, 3);
}
