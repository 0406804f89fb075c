/* "supervise LAUNCHER PROGRAM [ARG]..." is the parent of a run of a user's code. It sees that the
 * output is written, follows the files that are used, and then ends as the launcher did. */
#include "runtime/supervisor/intercept.h"
#include "runtime/supervisor/relay.h"
#include "runtime/supervisor/tracer.h"
#include "support/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static launch_t *launch;

static void record_failure(const char *message)
{
    if (launch->state != LAUNCH_FAILED) {
        g_strlcpy(launch->message, message, sizeof launch->message);
        launch->exit_status = 1;
        launch->state = LAUNCH_FAILED;
    }
}

G_NORETURN static void fail_to(const char *action)
{
    record_failure(arena_printf("cannot %s: %s", action, g_strerror(errno)));
    _exit(1);
}

/* A run that may write the user's files can go on unwatched, and is then never reused. */
static void do_without_tracing(void)
{
    if (launch->files == FILES_PRIVATE) {
        fail_to("keep a repeat from your files, which takes a host that allows ptrace and seccomp");
    }
    launch->files = FILES_UNWATCHED;
}

/* The child waits at the gate until it is traced, since the filter would fail its calls before. */
static pid_t start_launcher(char **argv)
{
    int gate[2];
    pid_t child = pipe(gate) == 0 ? fork() : -1;
    if (child < 0) {
        fail_to("start the run");
    }
    if (child > 0 && launch->files != FILES_UNWATCHED && !tracer_attach(child)) {
        do_without_tracing();
    }
    close(gate[1]);
    if (child > 0) {
        close(gate[0]);
        return child;
    }
    if (read(gate[0], &(char){0}, 1) != 0 || launch->state == LAUNCH_FAILED) {
        _exit(1);
    }
    close(gate[0]);
    if (launch->files != FILES_UNWATCHED && !tracer_install_filter()) {
        do_without_tracing();
    }
    execv(argv[0], argv);
    fail_to("start the launcher");
}

static int end_as(int wait_status)
{
    if (WIFSIGNALED(wait_status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(wait_status), SIG_DFL);
        raise(WTERMSIG(wait_status));
    }
    return WEXITSTATUS(wait_status);
}

/* Ends with its parent, which may be gone already. */
static void tie_to_runner(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != launch->runner) {
        _exit(1);
    }
    launch->runner = getpid();
}

/* The program's background children need their supervisor after the run has ended. So a child
 * supervises, and this process ends when that does, or sends a wait status through the pipe. Only
 * the child returns, with the pipe. */
static int fork_supervisor(void)
{
    int ends[2];
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        fail_to("start the run");
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) {
        tie_to_runner();
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        return ends[1];
    }
    int wait_status = 0;
    signal(SIGINT, SIG_IGN);
    if (read(ends[0], &wait_status, sizeof wait_status) != sizeof wait_status) {
        waitpid(child, &wait_status, 0);
    }
    _exit(end_as(wait_status));
}

static char *leave_path(const char *path, int use)
{
    (void)path;
    (void)use;
    return NULL;
}

static void serve_background(int parent, int wait_status)
{
    prctl(PR_SET_PDEATHSIG, 0);
    signal(SIGHUP, SIG_IGN);
    if (write(parent, &wait_status, sizeof wait_status) == sizeof wait_status) {
        /* Or whoever reads the command's output would wait for this process. */
        close_range(STDIN_FILENO, STDERR_FILENO, 0);
        relay_start();
        tracer_follow(-1, leave_path);
        relay_finish();
    }
}

int main(int argc, char **argv)
{
    launch = mmap(NULL, sizeof *launch, PROT_READ | PROT_WRITE, MAP_SHARED, LAUNCH_FD, 0);
    if (launch == MAP_FAILED || argc < 3) {
        fputs("This is a part of Orrery; run 'orrery exec' or 'orrery run'.\n", stderr);
        return 2;
    }
    tie_to_runner();
    /* The runner ends all of a run that has a process group of its own. */
    int parent = getpgrp() != getpid() ? fork_supervisor() : -1;
    if (!relay_open()) {
        fail_to("pass on the run's output");
    }
    pid_t launcher = start_launcher(argv + 1);
    signal(SIGINT, SIG_IGN); /* Ctrl-C is the runner's to handle */
    signal(SIGXFSZ, SIG_IGN);
    relay_start();
    if (launch->files != FILES_UNWATCHED) {
        intercept_start(launch, argv[2]);
    }
    int wait_status = tracer_follow(launcher, intercept_path);

    g_autoptr(GError) error = NULL;
    int failure = relay_finish();
    if (failure != 0) {
        record_failure(arena_printf("cannot write the run's output: %s", g_strerror(failure)));
    }
    if (launch->files != FILES_UNWATCHED && !intercept_finish(&error)) {
        /* A path that was refused is the cause of any failure that followed. */
        if (launch->files == FILES_PRIVATE) {
            launch->state = LAUNCH_RUNNING;
        }
        record_failure(error->message);
    }
    if (parent >= 0 && waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0) {
        serve_background(parent, wait_status);
    }
    return end_as(wait_status);
}
