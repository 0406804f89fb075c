/* MPI_Dims_create. Of all ways to factorise, it takes the one whose longest and shortest sides
 * differ least. Ties go to the longer shortest side, then to the longer next one, and so on. */
#include "models/libraries/mpi/core/rank.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FACTORS = 31 /* of an int; further sides are 1 */
};

typedef struct search {
    GArray *divisors; /* ascending */
    int count;
    int sides[MOST_FACTORS], best[MOST_FACTORS]; /* descending */
} search_t;

static bool is_better(const search_t *search)
{
    int last = search->count - 1;
    int gain = search->best[0] - search->best[last] - (search->sides[0] - search->sides[last]);
    for (int i = last; gain == 0 && i >= 0; i--) {
        gain = search->sides[i] - search->best[i];
    }
    return gain > 0;
}

/* Tries all ways to split `nodes` among the sides from `position` on. */
static void factorise(search_t *search, int position, int nodes, int longest)
{
    int left = search->count - position;
    if (left == 0) {
        if (is_better(search)) {
            memcpy(search->best, search->sides, sizeof search->best);
        }
        return;
    }
    for (guint i = 0; i < search->divisors->len; i++) {
        int side = g_array_index(search->divisors, int, i);
        if (side > MIN(longest, nodes)) {
            return;
        }
        if (nodes % side == 0 && pow(side, left) >= nodes) {
            search->sides[position] = side;
            factorise(search, position + 1, nodes / side, side);
        }
    }
}

static GArray *divisors_of(int number)
{
    GArray *divisors = g_array_new(FALSE, FALSE, sizeof(int));
    for (int low = (int)sqrt(number); low >= 1; low--) {
        if (number % low == 0) {
            g_array_prepend_val(divisors, low);
            g_array_append_vals(divisors, &(int){number / low}, number / low != low);
        }
    }
    return divisors;
}

int MPI_Dims_create(int nnodes, int ndims, int *dims)
{
    ENTER();
    REQUIRE(nnodes > 0 && ndims >= 0, MPI_ERR_DIMS, "%d nodes in %d dimensions is no grid", nnodes,
            ndims);
    REQUIRE(ndims == 0 || dims != NULL, MPI_ERR_ARG, "dims is a null pointer");
    int open = 0;
    for (int i = 0; i < ndims; i++) {
        REQUIRE(dims[i] == 0 || (dims[i] > 0 && nnodes % dims[i] == 0), MPI_ERR_DIMS,
                "side %d, of %d, does not divide the nodes", i, dims[i]);
        open += dims[i] == 0;
        nnodes /= MAX(dims[i], 1);
    }
    if (open == 0) {
        REQUIRE(nnodes == 1, MPI_ERR_DIMS, "the sides given leave nodes over");
        return MPI_SUCCESS;
    }
    g_autoptr(GArray) divisors = divisors_of(nnodes);
    search_t search = {.divisors = divisors, .count = MIN(open, MOST_FACTORS), .best = {nnodes}};
    factorise(&search, 0, nnodes, nnodes);
    for (int i = 0, next = 0; i < ndims; i++) {
        if (dims[i] == 0) {
            dims[i] = next < search.count ? search.best[next++] : 1;
        }
    }
    return MPI_SUCCESS;
}
