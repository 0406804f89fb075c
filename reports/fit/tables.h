/* A fit's findings as tables for people. */
#pragma once

#include "reports/fit/findings.h"
#include "support/grid.h"

typedef enum prominence {
    TABLE_MAIN,  /* on the terminal too */
    TABLE_OPEN,  /* on the page */
    TABLE_FOLDED /* on the page, when the reader asks */
} prominence_t;

typedef struct fit_table {
    const char *experiment; /* under which it stands */
    const char *heading, *text;
    const grid_t *grid; /* NULL if the text says all */
    prominence_t prominence;
} fit_table_t;

void fit_tabulate(const findings_t *findings, GPtrArray *tables);

/* For the files that make the tables. Empty columns are dropped, and so is a grid with no rows. */
void fit_table_add(GPtrArray *tables, fit_table_t table);

/* A grid whose rows start with a subject's library and operation, where those change. */
grid_t *fit_grid_new(const GPtrArray *headings);
GPtrArray *fit_grid_add(grid_t *grid, const subject_t *subject, const GPtrArray *cells);

/* Their labels, in the order in which tables list them. */
GPtrArray *fit_libraries(const fit_t *fit);

const char *fit_experiment_of(const subject_t *subject);

/* model_tables.c and use_tables.c */
void fit_tabulate_models(const findings_t *findings, const char *experiment, GPtrArray *tables);
void fit_tabulate_compositions(const findings_t *findings, const char *experiment,
                               GPtrArray *tables);
void fit_tabulate_estimates(const findings_t *findings, const char *experiment, GPtrArray *tables);
