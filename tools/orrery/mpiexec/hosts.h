/* Host lists and host files, as MPICH, Open MPI and Intel MPI write them. */
#pragma once

#include "support/error.h"

typedef struct host {
    const char *name;
    int slots; /* 0 for a bare name in a file */
} host_t;

/* A number of ranks or slots. `subject` is what the error calls it. */
bool hosts_parse_count(const char *text, place_t place, const char *subject, int *count,
                       GError **error);

/* Each adds a host_t for every entry. `option` is the one that gave the list or the path. */
bool hosts_read_list(const char *list, const char *option, GPtrArray *hosts, GError **error);
bool hosts_read_file(const char *path, const char *option, GPtrArray *hosts, GError **error);
