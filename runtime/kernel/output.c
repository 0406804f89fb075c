/* All ranks write to the run's standard output and error. While one has begun a line there, what
 * the others write is held back, so that lines stay whole. */
#include "runtime/kernel/internal.h"

enum {
    NOBODY = -1,
    MOST_HELD_BYTES = 64 << 10
};

typedef struct held {
    int rank, host;
    size_t count;
    char bytes[];
} held_t;

static struct {
    int writer; /* of the line that has begun */
    GQueue held;
    size_t held_bytes;
} output = {.writer = NOBODY};

static long pass(int rank, int host, const char *bytes, size_t count)
{
    long written = write(host, bytes, count);
    if (written > 0) {
        output.writer = bytes[written - 1] != '\n' ? rank : NOBODY;
    }
    return written >= 0 ? written : -errno;
}

static void pass_held(bool passes_all)
{
    for (GList *link = output.held.head; link != NULL;) {
        held_t *held = link->data;
        if (passes_all || output.writer == NOBODY || output.writer == held->rank) {
            pass(held->rank, held->host, held->bytes, held->count);
            output.held_bytes -= sizeof *held + held->count;
            output.writer = kernel.processes[held->rank].has_ended ? NOBODY : output.writer;
            g_queue_delete_link(&output.held, link);
            g_free(held);
            link = output.held.head;
        } else {
            link = link->next;
        }
    }
}

long output_write(int host, const char *bytes, size_t count)
{
    bool is_free = output.writer == NOBODY || output.writer == rank_self();
    if (is_free || output.held_bytes + count > MOST_HELD_BYTES) {
        pass_held(!is_free);
        long written = pass(rank_self(), host, bytes, count);
        pass_held(false);
        return written;
    }
    held_t *held = g_malloc(sizeof *held + count);
    *held = (held_t){rank_self(), host, count};
    memcpy(held->bytes, bytes, count);
    g_queue_push_tail(&output.held, held);
    output.held_bytes += sizeof *held + count;
    return (long)count;
}

void output_end_line(void)
{
    output.writer = output.writer == rank_self() ? NOBODY : output.writer;
    pass_held(false);
}

void kernel_flush_output(void)
{
    pass_held(true);
}
