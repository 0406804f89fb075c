/* Each rank's standard streams and working folder, and the change from one rank's to the next. */
#include "runtime/libc/shims.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static libc_state_t *states;
static libc_state_t *current;
static const char *current_folder;
static bool is_isolating, has_changed_folder;

static const char *working_folder(void)
{
    char folder[PATH_MAX];
    return g_intern_string(getcwd(folder, sizeof folder) != NULL ? folder : ".");
}

void shims_init(int ranks, bool isolates)
{
    states = isolates ? job_rank_array(sizeof *states) : pool_keep((size_t)ranks * sizeof *states);
    is_isolating = isolates;
    current = &states[0];
    current_folder = working_folder();
    int nothing = isolates ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    /* The work of making a buffer would depend on where the output goes. */
    char *buffers = isolates ? aligned_alloc(PIPE_BUF, (size_t)ranks * PIPE_BUF) : NULL;
    for (int rank = 0; rank < ranks; rank++) {
        libc_state_t *state = &states[rank];
        *state = (libc_state_t){
            .streams = {stdin, stdout, stderr}, .folder = current_folder, .optind = 1, .opterr = 1};
        if (isolates && rank > 0) {
            /* A stream of its own keeps a rank's half-written line from mixing with another's. */
            FILE *own[] = {fdopen(nothing, "r"), fdopen(STDOUT_FILENO, "a"),
                           fdopen(STDERR_FILENO, "a")};
            for (int i = 0; i <= STDERR_FILENO; i++) {
                state->streams[i] = own[i] != NULL ? own[i] : state->streams[i];
            }
            setvbuf(state->streams[STDERR_FILENO], NULL, _IONBF, 0);
        }
        if (isolates) {
            setvbuf(state->streams[STDOUT_FILENO], buffers + (size_t)rank * PIPE_BUF, _IOLBF,
                    PIPE_BUF);
        }
    }
}

/* It is not inlined, since the addresses of the C library's variables change around the call. */
__attribute__((noinline)) static void switch_state(libc_state_t *next)
{
    FILE **streams[] = {&stdin, &stdout, &stderr};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        current->streams[i] = *streams[i];
        *streams[i] = next->streams[i];
    }
    current->optind = optind, current->opterr = opterr, current->optopt = optopt,
    current->optarg = optarg;
    optind = next->optind, opterr = next->opterr, optopt = next->optopt, optarg = next->optarg;
    if (has_changed_folder) {
        current->folder = current_folder = working_folder();
        has_changed_folder = false;
    }
    if (next->folder != current_folder && syscall(SYS_chdir, next->folder) == 0) {
        current_folder = next->folder;
    }
    current = next;
}

void shims_switch_to(int rank)
{
    if (is_isolating && &states[rank] != current) {
        program_leave();
        switch_state(&states[rank]);
        program_enter(rank);
    }
}

bool shims_enter_folder(const char *folder)
{
    has_changed_folder = true;
    return g_mkdir_with_parents(folder, 0777) == 0 && syscall(SYS_chdir, folder) == 0;
}

void shims_flush_rank(void)
{
    fflush(stdout);
    fflush(stderr);
}

libc_state_t *shims_caller(void)
{
    return cpu_program_has_control() ? &states[rank_self()] : NULL;
}

/* The folder is looked up at the next switch, where that work is not counted as the program's. */
static int note_folder(long outcome)
{
    has_changed_folder |= outcome == 0 && shims_caller() != NULL;
    return (int)outcome;
}

EXPORT int chdir(const char *path)
{
    return note_folder(syscall(SYS_chdir, path));
}

EXPORT int fchdir(int fd)
{
    return note_folder(syscall(SYS_fchdir, fd));
}

/* As under mpirun, only rank 0 has input. This is for Fortran, and for others that go past stdio.
 */
EXPORT ssize_t read(int fd, void *buf, size_t nbytes)
{
    FIND_REAL(read);
    bool has_none = fd == STDIN_FILENO && shims_caller() != NULL && rank_self() > 0;
    return has_none ? 0 : real(fd, buf, nbytes);
}

static bool is_standard(const FILE *stream)
{
    return shims_caller() != NULL && (stream == stdin || stream == stdout || stream == stderr);
}

/* The stream moves to a descriptor of its own first, so that the other ranks keep theirs. */
EXPORT FILE *freopen(const char *filename, const char *modes, FILE *stream)
{
    FIND_REAL(freopen);
    if (is_standard(stream)) {
        fflush(stream);
        stream->_fileno = fcntl(stream->_fileno, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
    return real(filename, modes, stream);
}

EXPORT FILE *freopen64(const char *filename, const char *modes, FILE *stream)
{
    return freopen(filename, modes, stream);
}

EXPORT int fclose(FILE *stream)
{
    FIND_REAL(fclose);
    if (is_standard(stream)) {
        return freopen("/dev/null", "r+", stream) != NULL ? 0 : EOF;
    }
    return real(stream);
}
