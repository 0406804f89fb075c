#include "runner/launcher/job_link.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_BYTES = 256 * 1024,
    PAGE_BYTES = 4096
};

job_t *job;

/* Past the shims, which would end only the running rank. */
G_NORETURN static void exit_process(int status)
{
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

void job_attach(void)
{
    struct stat status;
    bool is_there = fstat(JOB_FD, &status) == 0 && (size_t)status.st_size >= sizeof *job;
    job = is_there
              ? mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, JOB_FD, 0)
              : MAP_FAILED;
    if (job == MAP_FAILED) {
        fputs("This is a part of Orrery; run 'orrery exec' or 'orrery run'.\n", stderr);
        exit_process(2);
    }
    close(JOB_FD);
    /* A run ends with its runner, which may be gone already. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != job->runner) {
        exit_process(1);
    }
    if (!job->may_dump_core) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    params_mark(job->params.values[PARAM_PLACEMENT] == PLACEMENT_RANDOM ? NEEDS_SEED : 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

void job_add_simgrid_option(GPtrArray *arguments, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *option = g_strdup_vprintf(format, args);
    va_end(args);
    g_ptr_array_add(arguments, g_strconcat("--cfg=", option, NULL));
}

GPtrArray *job_simgrid_arguments(const char *executable, size_t extra_stack)
{
    GPtrArray *arguments = g_ptr_array_new();
    size_t stack_pages =
        ((size_t)job_param(PARAM_PROCESS_STACK) + extra_stack + PAGE_BYTES - 1) / PAGE_BYTES;
    g_ptr_array_add(arguments, g_strdup(executable));
    g_ptr_array_add(arguments, g_strdup("--log=root.thres:error"));
    g_ptr_array_add(arguments, g_strdup(JOB_PLATFORM_PATH));
    job_add_simgrid_option(arguments, "smpi/np:%d", job->ranks);
    job_add_simgrid_option(arguments, "smpi/hostfile:%s", JOB_HOSTS_PATH);
    job_add_simgrid_option(arguments, "contexts/stack-size:%zu", stack_pages * PAGE_BYTES / 1024);
    job_add_simgrid_option(arguments, "debug/clean-atexit:no");
    return arguments;
}

void job_add_neutral_network(GPtrArray *arguments)
{
    job_add_simgrid_option(arguments, "network/model:CM02");
    job_add_simgrid_option(arguments, "network/crosstraffic:no");
    job_add_simgrid_option(arguments, "network/TCP-gamma:1e30");
    job_add_simgrid_option(arguments, "surf/precision:1e-12");
}

void job_close_inputs(void)
{
    close(JOB_PLATFORM_FD);
    close(JOB_HOSTS_FD);
}

void job_finish(void)
{
    job->marks = params_marks;
    job->running_rank = -1;
    job->state = job->state == JOB_RUNNING ? JOB_FINISHED : job->state;
}

void job_fail(int exit_status, const char *message)
{
    if (job->state != JOB_FAILED) {
        g_strlcpy(job->message, message, sizeof job->message);
        job->exit_status = exit_status;
        job->state = JOB_FAILED;
    }
    fflush(NULL);
    exit_process(job->exit_status);
}

/* The process is lost anyway, so calls that are not safe in a handler are worth their risk. The
 * handler resets itself, and the signal then takes its usual course. */
static void on_crash(int number, siginfo_t *signal_info, void *context)
{
    const ucontext_t *registers = context;
    long from_stack_pointer =
        (long)signal_info->si_addr - (long)registers->uc_mcontext.gregs[REG_RSP];
    job->has_overflowed_stack = number == SIGSEGV && labs(from_stack_pointer) <= PAGE_BYTES;
    alarm(1);     /* in case the crash holds a lock that flushing needs */
    fflush(NULL); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    raise(number);
}

void job_catch_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    static char stack[SIGNAL_STACK_BYTES];
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], &action, NULL);
    }
    /* Ctrl-C is the runner's to handle, and it then stops this process. */
    signal(SIGINT, SIG_IGN);
}
