/* A model of an operation's time for n bytes on p ranks: T = ts(p) + tb(p) n + tc(p) n.
 *
 * Hockney's line has constant ts and tb, a collective's grow with p, and a barrier has ts alone. A
 * model in pieces has other ts and tb for each range of sizes. */
#pragma once

#include "reports/fit/growth.h"
#include "reports/fit/regression.h"

enum {
    MODEL_MOST_PIECES = REGRESSION_MOST_TERMS / 4,
    MODEL_LEAST_VALUES = 3 /* of n or of p: any line passes through two */
};

/* A share of a time that is too small to be anything but rounding. */
#define MODEL_ROUNDING 1e-9

typedef enum model_kind {
    MODEL_HOCKNEY,
    MODEL_PIECEWISE,
    MODEL_COLLECTIVE,
    MODEL_BARRIER
} model_kind_t;

/* These end with NULL. */
extern const char *const model_kind_names[];
extern const char *const coefficient_names[];

typedef enum coefficient {
    COEFFICIENT_TS, /* start-up */
    COEFFICIENT_TB, /* moving a byte */
    COEFFICIENT_TC, /* computing on a byte */
    COEFFICIENT_COUNT
} coefficient_t;

typedef struct sample {
    double size, ranks, time;
    bool is_no_op; /* a reduction that moved its data and did no arithmetic */
} sample_t;

typedef struct range {
    double least, most;
} range_t;

/* Shares are of 1. */
typedef struct method {
    model_kind_t kind;
    guint pieces; /* 0 leaves it to the criterion */
    double confidence, resolution;
    double max_error; /* root mean square, above which the model is refused */
} method_t;

#define METHOD_USUAL ((method_t){.confidence = 0.95, .resolution = 0.005, .max_error = 0.25})

typedef struct piece {
    range_t sizes; /* that were measured */
    growth_t growth[COEFFICIENT_COUNT];
    growth_t
        rival[COEFFICIENT_COUNT]; /* of another family if one fits about as well, or the same */
} piece_t;

typedef struct model {
    model_kind_t kind;
    guint pieces;
    piece_t piece[MODEL_MOST_PIECES]; /* all have the same tc */
    range_t ranks;
    bool has[COEFFICIENT_COUNT];
    regression_t transfer;         /* ts and tb, piece by piece */
    regression_t arithmetic;       /* tc */
    double paired_size;            /* the greatest at which tc was measured */
    double rms_error, worst_error; /* relative */
} model_t;

bool model_kind_has_size(model_kind_t kind);
bool model_kind_has_ranks(model_kind_t kind);
bool model_kind_has_pieces(model_kind_t kind);

/* Whether the size lies between two pieces, where either protocol might serve it. */
bool model_is_at_switch(const model_t *model, double size);

/* How many terms the first so many pieces have in the regression of ts and tb. */
guint model_count_terms(const model_t *model, guint pieces);

/* A coefficient at p, as terms of its regression. */
terms_t model_terms(const model_t *model, coefficient_t which, guint piece, double ranks);

/* The terms of ts + tb n, for a size that is in a piece. */
terms_t model_transfer_terms(const model_t *model, double size, double ranks);

/* a or b of a + b f(p), and their sum at p. None if the model lacks the coefficient. */
interval_t model_part(const model_t *model, coefficient_t which, guint piece, bool wants_b);
interval_t model_coefficient(const model_t *model, coefficient_t which, guint piece, double ranks);

/* The piece that speaks for the whole: a model starts up as its first does, and ends as its last.
 */
guint model_telling_piece(const model_t *model, coefficient_t which);

/* In the piece where tc was measured, since another may compute differently. */
interval_t model_tb_over_tc(const model_t *model, double ranks);

/* The least size that reaches half of the last piece's asymptotic bandwidth. */
interval_t model_half_peak(const model_t *model, double ranks);

/* The time of a sample, whose own is ignored. The interval is the one in which a further run would
 * fall, so it covers the model's misfit too. At a switch the time is interpolated, and the interval
 * covers both pieces. */
interval_t model_predict(const model_t *model, sample_t sample);

/* (fitted - measured) / measured */
double model_residual(const model_t *model, sample_t sample);
