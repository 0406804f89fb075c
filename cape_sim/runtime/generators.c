#include "cape_sim/runtime/generators.h"

#include "runtime/libc/common/replace.h"

static generators_t *open_seeded(void)
{
    generators_t *generators = generators_open();
    if (generators->additive.state == NULL) {
        initstate_r(1, (char *)generators->table, sizeof generators->table, &generators->additive);
    }
    return generators;
}

#define WITH_GENERATORS(statement)                                                                 \
    generators_t *generators = open_seeded();                                                      \
    statement;                                                                                     \
    generators_close()

#define DRAW(type, name, value_type, function, state)                                              \
    EXPORT type name(void)                                                                         \
    {                                                                                              \
        value_type value = 0;                                                                      \
        WITH_GENERATORS(function(&generators->state, &value));                                     \
        return value;                                                                              \
    }
DRAW(int, rand, int32_t, random_r, additive)
DRAW(long, random, int32_t, random_r, additive)
DRAW(double, drand48, double, drand48_r, linear)
DRAW(long, lrand48, long, lrand48_r, linear)
DRAW(long, mrand48, long, mrand48_r, linear)

EXPORT void srandom(unsigned seed)
{
    WITH_GENERATORS(srandom_r(seed, &generators->additive));
}

EXPORT void srand(unsigned seed)
{
    srandom(seed);
}

EXPORT void srand48(long seedval)
{
    WITH_GENERATORS(srand48_r(seedval, &generators->linear));
}

EXPORT char *initstate(unsigned seed, char *statebuf, size_t statelen)
{
    generators_t *generators = open_seeded();
    char *old = (char *)(generators->additive.state - 1);
    int problem = initstate_r(seed, statebuf, statelen, &generators->additive);
    generators_close();
    return problem == 0 ? old : NULL;
}

EXPORT char *setstate(char *statebuf)
{
    generators_t *generators = open_seeded();
    char *old = (char *)(generators->additive.state - 1);
    int problem = setstate_r(statebuf, &generators->additive);
    generators_close();
    return problem == 0 ? old : NULL;
}

EXPORT unsigned short *seed48(unsigned short seed16v[3])
{
    WITH_GENERATORS(seed48_r(seed16v, &generators->linear));
    return generators->linear.__old_x;
}

EXPORT void lcong48(unsigned short param[7])
{
    WITH_GENERATORS(lcong48_r(param, &generators->linear));
}
