/* The entries of `figures:`: what to draw, of which runs. */
#pragma once

#include "config/table/curve.h"
#include "study/study.h"

typedef enum scale {
    SCALE_AUTOMATIC,
    SCALE_LINEAR,
    SCALE_LOG
} scale_t;

typedef struct overlay {
    const char *label, *citation;
    const curve_t *curve;
    place_t place;
} overlay_t;

typedef struct figure {
    const study_t *study;                            /* that its results belong to */
    const char *name;                                /* safe as a file name */
    const char *title, *caption, *x_label, *y_label; /* NULL where not given */
    GPtrArray *results;
    const char *x;              /* a column */
    const yaml_t *y;            /* a metric */
    const char *line;           /* a metric to draw as the line, with y as marks; or NULL */
    const GPtrArray *parts;     /* if y is a list: its metrics, which are stacked; or NULL */
    GPtrArray *series, *panels; /* columns */
    scale_t x_scale, y_scale;
    bool wants_bars, marks_crossovers;
    bool is_heat_map; /* its one series column gives the rows */
    const char *rows_label;
    bool takes_means;      /* over repetitions */
    GPtrArray *references; /* the runs that y is a ratio to, or NULL */
    GPtrArray *compared;   /* the columns in which a run differs from its reference */
    const char *reference_label;
    bool shows_gain; /* y is the percentage gained over the references, and not the ratio */
    const struct split *split; /* of that gain, or NULL */
    GPtrArray *overlays;
    GPtrArray *formats; /* "svg" first */
    GHashTable *curves; /* from a run to the strokes of its fitted model; NULL to join the marks */
    bool is_detail;     /* the page folds it away */
} figure_t;

/* Those of an entry; ends with NULL. */
extern const char *const figure_keys[];

/* With no runs or axes yet. */
figure_t *figure_new(const study_t *study, const char *metric, place_t place);

const char *figure_file_name(const char *text);

/* These add to a list, from an optional entry of any request. */
bool figure_read_columns(const study_t *study, const yaml_t *spec, const char *key,
                         GPtrArray *columns, GError **error);
bool figure_read_formats(const yaml_t *spec, GPtrArray *formats, GError **error);

/* Needs only the study's columns, so it can be done before anything runs. `unmatched` is as
 * for select_by_value(). NULL on error. */
figure_t *figure_parse(const study_t *study, const request_t *request, GPtrArray *unmatched,
                       GError **error);

/* A run's y as a ratio to its reference's, or as a gain over it; not finite if either has none. */
double figure_compare(const figure_t *figure, const result_t *result, const result_t *reference);

/* figure_defaults.c. Every axis that still tells runs apart becomes a series or makes panels, so no
 * two runs share a point, unless they are repetitions. */
void figure_complete_axes(const study_t *study, figure_t *figure);

/* Figures for an experiment that asks for none: one for each metric of interest. */
GPtrArray *figure_suggest(const study_t *study, const experiment_t *experiment);

bool figure_check_format(const char *format, place_t place, GError **error);

/* Whether a rise in its metric is a gain: so for rates and availability. */
bool figure_wants_more(const figure_t *figure);
