/* The figures that every fit gets. */
#ifndef ORRERY_REPORTS_FIT_CHARTS_H
#define ORRERY_REPORTS_FIT_CHARTS_H

#include "reports/fit/findings.h"
#include "reports/plot/figure.h"

/* For each operation, its runs with the fitted curves, and its residuals. */
GPtrArray *fit_charts(const findings_t *findings);

#endif
