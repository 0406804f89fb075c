#include "tools/orrery/run/progress.h"

#include "support/arena.h"
#include "tools/orrery/run/child.h"

#include <stdio.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    /* Between these, the gap from line to line doubles. */
    LEAST_GAP_SECONDS = 10,
    MOST_GAP_SECONDS = 600
};

progress_t progress_start(guint total)
{
    return (progress_t){
        .total = total, .start_time = child_now(), .is_on_terminal = isatty(STDERR_FILENO)};
}

static const char *describe(const progress_t *progress, double seconds)
{
    return arena_printf("%u/%u runs, %.0f s%s%s", progress->ended, progress->total, seconds,
                        progress->failed > 0 ? arena_printf(", %u failed", progress->failed) : "",
                        progress->remark != NULL ? arena_printf("; %s", progress->remark) : "");
}

void progress_show(progress_t *progress)
{
    double seconds = child_now() - progress->start_time;
    double gap = CLAMP(progress->last_line, LEAST_GAP_SECONDS, MOST_GAP_SECONDS);
    if (progress->is_on_terminal) {
        char bar[BAR_WIDTH + 1] = "";
        for (guint i = 0; i < BAR_WIDTH; i++) {
            bar[i] = i < BAR_WIDTH * progress->ended / progress->total ? '#' : '.';
        }
        /* Line wrapping is off meanwhile, or a narrow terminal would fill with bars. */
        fprintf(stderr, "\r\033[?7l[%s] %s\033[K\033[?7h", bar, describe(progress, seconds));
    } else if (seconds >= progress->last_line + gap) {
        fprintf(stderr, "orrery: %s\n", describe(progress, seconds));
        progress->last_line = seconds;
    }
}

void progress_clear(const progress_t *progress)
{
    fputs(progress->is_on_terminal ? "\r\033[K" : "", stderr);
}
