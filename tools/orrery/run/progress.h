/* How far some runs have come, on stderr: a bar on a terminal, and elsewhere a line now and then.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct progress {
    guint total, ended, failed;
    const char *remark; /* or NULL */
    double start_time;  /* on child_now()'s clock */
    double last_line;   /* in seconds since then */
    bool is_on_terminal;
} progress_t;

progress_t progress_start(guint total);
void progress_show(progress_t *progress);

/* Takes the bar away, before anything else is printed. */
void progress_clear(const progress_t *progress);
