#include "reports/study/statistics.h"

#include "support/list.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

static int compare_values(const void *a, const void *b)
{
    return compare_numbers(*(const double *)a, *(const double *)b);
}

void statistics_keep_distinct(GArray *values)
{
    g_array_sort(values, compare_values);
    guint distinct = 0;
    for (guint i = 0; i < values->len; i++) {
        double value = g_array_index(values, double, i);
        if (distinct == 0 || value != g_array_index(values, double, distinct - 1)) {
            g_array_index(values, double, distinct++) = value;
        }
    }
    g_array_set_size(values, distinct);
}

double statistics_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double statistics_mean(const double *values, size_t count, double *reach)
{
    *reach = count < 2 ? 0
                       : gsl_cdf_tdist_Pinv(0.975, (double)count - 1) *
                             gsl_stats_sd(values, 1, count) / sqrt((double)count);
    return gsl_stats_mean(values, 1, count);
}

double statistics_shapley(const double *outcomes, unsigned properties, unsigned property)
{
    unsigned bit = 1U << property;
    double sum = 0;
    for (unsigned set = 0; set < 1U << properties; set++) {
        if ((set & bit) == 0) {
            unsigned before = (unsigned)__builtin_popcount(set);
            double orders = gsl_sf_fact(before) * gsl_sf_fact(properties - 1 - before);
            sum += orders * (outcomes[set | bit] - outcomes[set]);
        }
    }
    return sum / gsl_sf_fact(properties);
}
