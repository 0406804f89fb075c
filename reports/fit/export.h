#pragma once

#include "study/study.h"

#define FITS_CSV_NAME "fits.csv"

/* The text of fits.csv, for the caller to free: a row for each value of each of those findings, and
 * one without a value for a model or an estimate that was refused. */
char *fit_format_csv(const GPtrArray *fits);
