/* Keeps the meaning of files that were written for the parameters of retired.def. */
#pragma once

#include "config/params/params.h"

/* `given` says which values come from the file or the run in question. Returns those that it
 * changed. */
param_set_t retired_convert(params_t *params, const param_set_t *given);
