/* A figure's `split:`: a gain shared out among properties that can each be switched off. */
#pragma once

#include "reports/plot/figure.h"
#include "support/grid.h"

enum {
    SPLIT_MOST_PROPERTIES = 4,
    SPLIT_MOST_PARTS = SPLIT_MOST_PROPERTIES + 2
};

/* Runs that differ only in the properties. */
typedef struct factorial {
    const result_t *corners[1 << SPLIT_MOST_PROPERTIES]; /* indexed by a bit for each that is on */
    const result_t *reference; /* the first corner, unless the figure names another run */
} factorial_t;

typedef struct split {
    guint properties;
    GPtrArray *labels; /* of the parts: each property, the remainder if any, and the total */
    GPtrArray *factorials;
    bool is_in_turn; /* each property is switched on after those before it, not in every order */
} split_t;

/* Sets the figure's split, and makes a panel of any other axis that varies. */
bool split_read(const study_t *study, figure_t *figure, const yaml_t *spec, GPtrArray *unmatched,
                GError **error);

/* The parts, in percent of the reference's metric. False if a run lacks that. */
bool split_share_out(const figure_t *figure, const factorial_t *factorial,
                     double parts[SPLIT_MOST_PARTS]);

grid_t *split_tabulate(const study_t *study, const figure_t *figure);
