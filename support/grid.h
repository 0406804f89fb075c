/* A table of text, for the terminal, HTML or Markdown. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct grid {
    GPtrArray *rows; /* lists of texts; the first is the header */
} grid_t;

grid_t *grid_new(void);

/* The header is a list of texts. */
grid_t *grid_with_header(const GPtrArray *header);

/* Starts a row with the given cells, which end with NULL. Returns it, so that more can be added. */
GPtrArray *grid_add_row(grid_t *grid, ...) G_GNUC_NULL_TERMINATED;

/* Whether a column holds numbers, which line up on the right. */
bool grid_is_numeric(const grid_t *grid, guint column);

void grid_print(const grid_t *grid, FILE *stream, const char *indent);
void grid_print_markdown(const grid_t *grid, FILE *stream);

/* Text with control characters made into spaces, so that it cannot drive a terminal. */
const char *text_printable(const char *text);
