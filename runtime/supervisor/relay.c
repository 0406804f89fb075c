#include "runtime/supervisor/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 1 << 16
};

typedef struct relay {
    int pipe, file;
    int failure;
    GThread *thread;
} relay_t;

static relay_t relays[2];
static int relay_count;
static int stop_signal;

static bool is_a_file(int stream, struct stat *status)
{
    return fstat(stream, status) == 0 && !S_ISFIFO(status->st_mode) && !S_ISSOCK(status->st_mode) &&
           !isatty(stream);
}

static bool divert(int stream)
{
    int ends[2];
    int file = fcntl(stream, F_DUPFD_CLOEXEC, 0);
    if (file < 0 || pipe2(ends, O_CLOEXEC) != 0 || dup2(ends[1], stream) < 0) {
        return false;
    }
    close(ends[1]);
    relays[relay_count++] = (relay_t){.pipe = ends[0], .file = file};
    return true;
}

bool relay_open(void)
{
    struct stat output;
    struct stat errors;
    bool diverts_output = is_a_file(STDOUT_FILENO, &output);
    bool diverts_errors = is_a_file(STDERR_FILENO, &errors);
    stop_signal = eventfd(0, EFD_CLOEXEC);
    if (stop_signal < 0 || (diverts_output && !divert(STDOUT_FILENO))) {
        return false;
    }
    /* After 2>&1, one pipe keeps the two streams in order. */
    if (diverts_output && diverts_errors && output.st_dev == errors.st_dev &&
        output.st_ino == errors.st_ino) {
        return dup2(STDOUT_FILENO, STDERR_FILENO) >= 0;
    }
    return !diverts_errors || divert(STDERR_FILENO);
}

static void write_block(relay_t *relay, const char *bytes, ssize_t count)
{
    while (count > 0 && relay->failure == 0) {
        ssize_t written = write(relay->file, bytes, (size_t)count);
        if (written < 0) {
            relay->failure = errno;
        } else {
            bytes += written;
            count -= written;
        }
    }
}

/* It cannot wait for the pipe to close, since a daemon that the program started may hold it. */
static void *copy_until_stopped(void *data)
{
    relay_t *relay = data;
    char block[BLOCK_BYTES];
    struct pollfd sources[] = {{relay->pipe, POLLIN, 0}, {stop_signal, POLLIN, 0}};
    bool is_last = false;
    while (!is_last) {
        poll(sources, G_N_ELEMENTS(sources), -1);
        is_last = sources[1].revents != 0;
        /* Once stopped, one more read empties the pipe, which holds no more than a block. */
        if (poll(sources, 1, 0) > 0) {
            ssize_t count = read(relay->pipe, block, sizeof block);
            write_block(relay, block, count);
            is_last = is_last || count == 0;
        }
    }
    /* A network file system may report a failed write only on a close. */
    if (close(dup(relay->file)) != 0 && relay->failure == 0) {
        relay->failure = errno;
    }
    return NULL;
}

void relay_start(void)
{
    for (int i = 0; i < relay_count; i++) {
        relays[i].thread = g_thread_new("relay", copy_until_stopped, &relays[i]);
    }
}

int relay_finish(void)
{
    int failure = 0;
    eventfd_write(stop_signal, 1);
    for (int i = 0; i < relay_count; i++) {
        g_thread_join(relays[i].thread);
        failure = failure != 0 ? failure : relays[i].failure;
    }
    eventfd_read(stop_signal, &(eventfd_t){0});
    return failure;
}
