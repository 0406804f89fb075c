/* The figures that every fit gets. */
#pragma once

#include "reports/fit/findings.h"
#include "reports/plot/figure.h"

/* For each operation, its runs with the fitted curves, and its residuals. */
GPtrArray *fit_charts(const findings_t *findings);
