#include "reports/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void statistics_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
}

double statistics_median(double *values, size_t count)
{
    statistics_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double factorial(unsigned n)
{
    return tgamma(n + 1);
}

double statistics_shapley(const double *outcomes, unsigned properties, unsigned property)
{
    unsigned bit = 1U << property;
    double sum = 0;
    for (unsigned set = 0; set < 1U << properties; set++) {
        if ((set & bit) == 0) {
            unsigned before = (unsigned)__builtin_popcount(set);
            double orders = factorial(before) * factorial(properties - 1 - before);
            sum += orders * (outcomes[set | bit] - outcomes[set]);
        }
    }
    return sum / factorial(properties);
}
