/* A platform file as a tree of elements that know their lines. */
#pragma once

#include "config/params/params.h"

/* A `coordinates` attribute has this many `values`, in milliseconds, but no `value_count`. */
enum {
    COORDINATE_COUNT = 3
};

typedef struct attribute {
    const char *name;
    const char *text;
    place_t place;

    /* Filled in by schema_check() where the text is one or more quantities. */
    dimension_t dimension;
    double *values;
    size_t value_count;
    size_t in_use;    /* of a host's speeds, the one that its pstate chooses */
    param_id_t param; /* the parameter that changes it, or PARAM_COUNT */
} attribute_t;

typedef struct element {
    const char *name;
    place_t place;
    GPtrArray *attributes;
    GPtrArray *children;
    const struct element *parent;
} element_t;

/* Accepts the slips that SimGrid or libxml2 alone would refuse. NULL on error. */
element_t *element_read(const char *text, const char *file, GError **error);

attribute_t *element_attribute(const element_t *element, const char *name);
const char *element_text(const element_t *element, const char *name, const char *otherwise);
bool element_is(const element_t *element, const char *name);

/* A <zone>, or an <AS> as it used to be called. */
bool element_is_zone(const element_t *element);

attribute_t *element_add_attribute(element_t *element, const char *name, const char *text);
