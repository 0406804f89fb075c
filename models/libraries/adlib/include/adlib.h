/* Collective operations on distributed arrays, after HPJava's Adlib. The C names and signatures are
 * Orrery's own; see docs/adlib.md. There are no error codes: misuse ends the run with a message.
 *
 * Every member of the active group makes the same call with the same arguments, and each array must
 * lie within that group. What is written comes first, and may not overlap what is read. A mask is
 * NULL, or an aligned array of ADLIB_BOOL.
 *
 * Each operation has a twin, named _schedule, that only works out the messages. adlib_execute()
 * then sends them, as often as wanted, with whatever the arrays hold at that time. */
#ifndef ORRERY_ADLIB_H
#define ORRERY_ADLIB_H

#include "adlib_arrays.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Every rank calls these. They also start and end MPI, unless the program has started it. */
void adlib_init(void);
void adlib_finalize(void);

/* As in MPI_COMM_WORLD, and MPI_Wtime(). */
int adlib_rank(void);
int adlib_ranks(void);
double adlib_time(void);

/* The caller's emulated seconds in Adlib so far. `execute` leaves out the packing. */
typedef struct adlib_timings {
    double build, pack, execute;
} adlib_times_t;

adlib_times_t adlib_times(void);

typedef struct adlib_schedule adlib_schedule_t;

/* Collective, over the group that was active when the schedule was built. */
void adlib_execute(adlib_schedule_t *schedule);
void adlib_schedule_free(adlib_schedule_t *schedule);

/* Copies between arrays of one shape and type, however they are distributed. */
void adlib_remap(adlib_array_t to, adlib_array_t from);
adlib_schedule_t *adlib_remap_schedule(adlib_array_t to, adlib_array_t from);

/* Copies the one element of an array, such as a section of single indices, to every rank. */
void adlib_broadcast(void *value, adlib_array_t from);
adlib_schedule_t *adlib_broadcast_schedule(void *value, adlib_array_t from);

/* Shifts, between aligned arrays: to[i] = from[i + amount] along the dimension. */

typedef enum adlib_mode {
    ADLIB_EDGE = 10, /* what would come from beyond the array's ends is left as it was */
    ADLIB_CYCL,      /* the ends join up */
    ADLIB_NONE       /* nothing moves */
} adlib_mode_t;

void adlib_shift(adlib_array_t to, adlib_array_t from, long amount, int dimension);
void adlib_cshift(adlib_array_t to, adlib_array_t from, long amount, int dimension);
adlib_schedule_t *adlib_shift_schedule(adlib_array_t to, adlib_array_t from, long amount,
                                       int dimension);
adlib_schedule_t *adlib_cshift_schedule(adlib_array_t to, adlib_array_t from, long amount,
                                        int dimension);

/* Each line has its own amount, in integers laid out as by adlib_array_without(). A schedule reads
 * them when it is built. */
void adlib_skew(adlib_array_t to, adlib_array_t from, adlib_array_t amounts, int dimension,
                adlib_mode_t mode);
adlib_schedule_t *adlib_skew_schedule(adlib_array_t to, adlib_array_t from, adlib_array_t amounts,
                                      int dimension, adlib_mode_t mode);

/* Halos: ghost cells get the values of the elements that they stand for. */

typedef struct adlib_halo {
    int low[ADLIB_MOST_DIMENSIONS], high[ADLIB_MOST_DIMENSIONS];
    adlib_mode_t modes[ADLIB_MOST_DIMENSIONS];
    bool corners; /* they take a step for each dimension, where the faces alone take one */
} adlib_halo_t;

/* What a NULL halo means: all the ghost cells, with corners, in ADLIB_EDGE mode. */
adlib_halo_t adlib_halo_of(adlib_array_t array);

void adlib_write_halo(adlib_array_t array, const adlib_halo_t *halo);
adlib_schedule_t *adlib_write_halo_schedule(adlib_array_t array, const adlib_halo_t *halo);

typedef enum adlib_operator {
    ADLIB_SUM = 20,
    ADLIB_PRODUCT,
    ADLIB_MAXVAL,
    ADLIB_MINVAL,
    ADLIB_ANY, /* these three are for ADLIB_BOOL */
    ADLIB_ALL,
    ADLIB_COUNT,
    ADLIB_MAXLOC, /* of equal extremes, the first in Fortran's order */
    ADLIB_MINLOC
} adlib_operator_t;

/* Irregular operations. There is an array of integer subscripts for each dimension of the array
 * that is subscripted. They and the mask are aligned with the other array, and a schedule reads
 * them when it is built. */

/* to[i] = from[subscripts[0][i], subscripts[1][i], ...] */
void adlib_gather(adlib_array_t to, adlib_array_t from, const adlib_array_t *subscripts,
                  const adlib_array_t *mask);
adlib_schedule_t *adlib_gather_schedule(adlib_array_t to, adlib_array_t from,
                                        const adlib_array_t *subscripts, const adlib_array_t *mask);

/* to[subscripts[0][i], ...] = from[i], as if for each i in C's order. */
void adlib_scatter(adlib_array_t to, adlib_array_t from, const adlib_array_t *subscripts,
                   const adlib_array_t *mask);
adlib_schedule_t *adlib_scatter_schedule(adlib_array_t to, adlib_array_t from,
                                         const adlib_array_t *subscripts,
                                         const adlib_array_t *mask);

/* The same, but combined with what is there by one of ADLIB_SUM to ADLIB_ALL. */
void adlib_scatter_combine(adlib_array_t to, adlib_array_t from, const adlib_array_t *subscripts,
                           const adlib_array_t *mask, adlib_operator_t op);
adlib_schedule_t *adlib_scatter_combine_schedule(adlib_array_t to, adlib_array_t from,
                                                 const adlib_array_t *subscripts,
                                                 const adlib_array_t *mask, adlib_operator_t op);

/* Reductions. Every member gets the same result, which is worked out in long or double. */

typedef struct adlib_result {
    double real;
    long integer;                         /* exact, unless the elements are float or double */
    long location[ADLIB_MOST_DIMENSIONS]; /* LONG_MAX if no element counted */
} adlib_result_t;

adlib_result_t adlib_reduce(adlib_operator_t op, adlib_array_t from, const adlib_array_t *mask);
adlib_schedule_t *adlib_reduce_schedule(adlib_result_t *result, adlib_operator_t op,
                                        adlib_array_t from, const adlib_array_t *mask);

double adlib_sum(adlib_array_t from, const adlib_array_t *mask);
double adlib_product(adlib_array_t from, const adlib_array_t *mask);
double adlib_maxval(adlib_array_t from, const adlib_array_t *mask);
double adlib_minval(adlib_array_t from, const adlib_array_t *mask);
bool adlib_any(adlib_array_t from, const adlib_array_t *mask);
bool adlib_all(adlib_array_t from, const adlib_array_t *mask);
long adlib_count(adlib_array_t from, const adlib_array_t *mask);

/* `location` gets an index for each dimension. */
double adlib_maxloc(long *location, adlib_array_t from, const adlib_array_t *mask);
double adlib_minloc(long *location, adlib_array_t from, const adlib_array_t *mask);

/* Of aligned arrays of numbers; of two of ADLIB_BOOL, whether any element is true in both. */
double adlib_dot_product(adlib_array_t left, adlib_array_t right, const adlib_array_t *mask);
adlib_schedule_t *adlib_dot_product_schedule(adlib_result_t *result, adlib_array_t left,
                                             adlib_array_t right, const adlib_array_t *mask);

/* Reductions along one dimension, into arrays laid out as by adlib_array_without(). `to` has the
 * type of `from`, except that a count, like a location, is ADLIB_INT or ADLIB_LONG. */

/* For ADLIB_SUM to ADLIB_COUNT. */
void adlib_reduce_dim(adlib_array_t to, adlib_operator_t op, adlib_array_t from, int dimension,
                      const adlib_array_t *mask);
adlib_schedule_t *adlib_reduce_dim_schedule(adlib_array_t to, adlib_operator_t op,
                                            adlib_array_t from, int dimension,
                                            const adlib_array_t *mask);

/* For ADLIB_MAXLOC and ADLIB_MINLOC. */
void adlib_locate_dim(adlib_array_t to, adlib_array_t locations, adlib_operator_t op,
                      adlib_array_t from, int dimension, const adlib_array_t *mask);
adlib_schedule_t *adlib_locate_dim_schedule(adlib_array_t to, adlib_array_t locations,
                                            adlib_operator_t op, adlib_array_t from, int dimension,
                                            const adlib_array_t *mask);

/* Printing, by the first member of the active group. */

/* Prints the format once for each element, in C's order. Each of printf's conversions for numbers
 * takes the next of up to 7 arrays of one shape. %R0, %R1 and so on are the element's indices. %N
 * is a newline after each row, and %5N one after every fifth element and the last. */
void adlib_print(const char *format, int count, const adlib_array_t *arrays);
adlib_schedule_t *adlib_print_schedule(const char *format, int count, const adlib_array_t *arrays);
#define ADLIB_PRINT(format, ...) adlib_print(format, ADLIB_COUNTED_(adlib_array_t, __VA_ARGS__))

/* printf, once for the group. It sends nothing. */
__attribute__((format(printf, 1, 2))) void adlib_printf(const char *format, ...);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
