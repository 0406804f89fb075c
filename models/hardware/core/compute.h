/* Spends the time of a rank's computation, and keeps its account. */
#pragma once

#include "config/params/params.h"
#include "models/hardware/core/model/work.h"

void compute_init(const params_t *params);

/* The running rank does that work, piece after piece. */
void compute_spend(const work_t *pieces, size_t count);

/* For work that a program declares. */
void cpu_charge(double flops, double bytes);

/* Counts the work as the calling rank's, and returns its time for the caller to spend. */
double cpu_account(double flops, double bytes);

/* Work with fewer flops for each byte is bound by the calling rank's memory. */
double cpu_flops_per_byte(void);

double cpu_compute_time(int rank);
double cpu_mean_compute_time(void);
