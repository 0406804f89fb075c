/* A node is a process, with a thread for each rank and tracks for its NIC and its memory. A message
 * is a slice on one of those two, and an arrow between marks on its ranks. */
#include "models/engine/trace.h"

#include "models/engine/engine.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
    LONGEST_EVENT = 512
};

/* A call is written only once it has taken time, which most queries never do. */
typedef struct open_call {
    const char *name;
    double since;
    bool is_written;
} open_call_t;

static struct {
    int fd;
    bool has_failed;
    int (*node_of)(int rank);
    open_call_t *calls;
    unsigned long events, messages;
    trace_buffer_t *buffer;
} trace;

bool trace_is_on;

static void flush(void)
{
    if (write(trace.fd, trace.buffer->bytes, trace.buffer->used) != (long)trace.buffer->used) {
        trace.has_failed = true;
    }
    trace.buffer->used = 0;
}

/* Whole nanoseconds are all that viewers keep, and slices nest only if their ends round alike. */
static double microseconds(double time)
{
    return rint(time * 1e9) / 1e3;
}

static void emit(int rank, const char *phase, const char *name, double time, const char *format,
                 ...) G_GNUC_PRINTF(5, 6);

static void emit(int rank, const char *phase, const char *name, double time, const char *format,
                 ...)
{
    char rest[LONGEST_EVENT / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(rest, sizeof rest, format, args);
    va_end(args);
    if (trace.buffer->used > TRACE_BUFFER_BYTES - LONGEST_EVENT) {
        flush();
    }
    /* Viewers take a thread with its process's number for the process itself. */
    trace.buffer->used +=
        (size_t)snprintf(trace.buffer->bytes + trace.buffer->used, LONGEST_EVENT,
                         "%s{\"ph\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"ts\":%.3f,%s}",
                         trace.events++ > 0 ? ",\n" : "", phase, name,
                         job_size() + 1 + trace.node_of(rank), rank + 1, microseconds(time), rest);
}

bool trace_open(const char *path, trace_buffer_t *buffer, int (*node_of)(int rank))
{
    trace.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    trace.buffer = buffer;
    trace.node_of = node_of;
    trace.calls = g_new0(open_call_t, (size_t)job_size());
    trace.buffer->used =
        (size_t)sprintf(trace.buffer->bytes, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    trace_is_on = buffer->is_open = trace.fd >= 0;
    timeline_init(job_size());
    /* Viewers put their own number after each name. */
    for (int rank = 0, nodes = 0; trace_is_on && rank < job_size(); rank++) {
        if (node_of(rank) == nodes) {
            emit(rank, "M", "process_name", 0, "\"args\":{\"name\":\"node %d, id\"}", nodes++);
        }
        emit(rank, "M", "thread_name", 0, "\"args\":{\"name\":\"rank %d, id\"}", rank);
    }
    return trace_is_on;
}

bool trace_close(void)
{
    flush();
    trace.buffer->used = (size_t)sprintf(trace.buffer->bytes, TRACE_ENDING);
    flush();
    trace_is_on = trace.buffer->is_open = false;
    return close(trace.fd) == 0 && !trace.has_failed;
}

static void write_open_call(int rank)
{
    open_call_t *call = &trace.calls[rank];
    if (call->name != NULL && !call->is_written) {
        emit(rank, "B", call->name, call->since, "\"cat\":\"call\"");
        call->is_written = true;
    }
}

void trace_span(int rank, activity_t activity, double from, double to)
{
    write_open_call(rank);
    emit(rank, "X", activity == ACTIVITY_COMPUTE ? "compute" : "wait", from,
         "\"cat\":\"rank\",\"dur\":%.3f", microseconds(to) - microseconds(from));
    timeline_add(rank, activity, from, to);
}

void trace_enter_call(const char *name)
{
    trace_leave_call(); /* one that has called back into the program */
    trace.calls[rank_self()] = (open_call_t){name, thread_self->clock, false};
}

void trace_leave_call(void)
{
    open_call_t *call = &trace.calls[rank_self()];
    if (call->name != NULL && (call->is_written || thread_self->clock > call->since)) {
        write_open_call(rank_self());
        emit(rank_self(), "E", call->name, thread_self->clock, "\"cat\":\"call\"");
    }
    call->name = NULL;
}

void trace_message(int source, int target, size_t bytes, double sent_at)
{
    const char *through = trace.node_of(source) == trace.node_of(target) ? "memory" : "NIC";
    unsigned long id = ++trace.messages;
    emit(source, "b", through, sent_at,
         "\"cat\":\"message\",\"id\":%lu,\"args\":{\"from\":%d,\"to\":%d,\"bytes\":%zu}", id,
         source, target, bytes);
    emit(source, "e", through, events_now, "\"cat\":\"message\",\"id\":%lu", id);
    emit(source, "X", "send", sent_at, "\"cat\":\"message\",\"dur\":0");
    emit(source, "s", "message", sent_at, "\"cat\":\"arrow\",\"id\":%lu", id);
    emit(target, "X", "arrive", events_now, "\"cat\":\"message\",\"dur\":0");
    emit(target, "f", "message", events_now, "\"cat\":\"arrow\",\"id\":%lu,\"bp\":\"e\"", id);
}
