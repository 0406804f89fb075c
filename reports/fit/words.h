/* Fitted numbers and formulas as text. */
#pragma once

#include "reports/fit/rows.h"

/* A row's value, alone or with its interval as in "50 us ± 1.2%"; empty if the row lacks it. */
const char *words_value(const row_t *row, const char *name);
const char *words_interval(const row_t *row, const char *name);

/* "50 us × log2 p + 2 us", with "(?)" if the growth is unclear; empty if the model lacks the
 * coefficient. */
const char *words_coefficient(const model_t *model, coefficient_t which, guint piece);

/* "50 us + 22.5 ns × n", for a piece of a model that does not grow. */
const char *words_line(const model_t *model, guint piece);
