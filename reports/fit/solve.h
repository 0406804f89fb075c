/* Fits a model to samples: chooses its pieces and growth, or refuses it. */
#pragma once

#include "reports/fit/model.h"

/* Why samples at these sizes and ranks cannot give such a model, whatever their times; or NULL. */
const char *solve_why_too_few(const GArray *samples, method_t method);

/* The samples' times are positive. Returns NULL, or else the reason why there is no model. */
const char *solve_model(const GArray *samples, method_t method, model_t *model);
