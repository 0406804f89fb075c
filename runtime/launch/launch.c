/* A run from start to end: SMPI starts a process for each rank, each loads and runs its own copy of
 * the program, and the last event decides the outcome. */
#include "runtime/launch/launch.h"

#include "models/hardware/core/cpu.h"
#include "models/hardware/nic/nic.h"
#include "models/libraries/adlib/adlib_layer.h"
#include "models/libraries/mpi/mpi_layer.h"
#include "models/libraries/shmem/remote.h"
#include "models/libraries/shmem/shmem_layer.h"
#include "runtime/launch/account.h"
#include "runtime/launch/devices.h"
#include "runtime/launch/host_limits.h"
#include "runtime/launch/launcher.h"
#include "runtime/libc/common/variables.h"
#include "runtime/libc/envp.h"
#include "runtime/libc/shims.h"
#include "runtime/loader/loader.h"

#include <orrery.h>

#include <alloca.h>
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_RANKS_LISTED = 32,
    GUARDED_BUILT_IN_RANKS = 1024,
    STACK_OFFSETS = 61
};

static char **program_argv;

/* The first rank to end badly, while the others are left to finish. */
static int failed_rank = -1;
static int failed_status;
static const device_t *used_device;

/* The path of liborrery. */
static const char *launcher_library_path(void)
{
    Dl_info self;
    return dladdr(&program_argv, &self) != 0 ? self.dli_fname : "";
}

static void *refuse_mpi(const params_t *params)
{
    (void)params;
    engine_fail(1,
                "rank %d called MPI_Init, but the %s stack has no MPI; choose one that has, such "
                "as mpi-shmem",
                rank_self(), stack_parts[launch->stack].name);
}

static const device_t *device(void)
{
    static const device_t none = {.open = refuse_mpi};
    if (launch->plugin_path[0] != '\0') {
        return plugin_load(launch->plugin_path, launch->plugin_values);
    }
    return stack_parts[launch->mpi_stack].device != NULL ? stack_parts[launch->mpi_stack].device
                                                         : &none;
}

static const library_t *library(void)
{
    static const library_t none;
    return stack_parts[launch->stack].library != NULL ? stack_parts[launch->stack].library : &none;
}

static double total(double (*count)(void))
{
    return count != NULL ? count() : 0;
}

static void report_metric(const char *name, double value, const char *unit)
{
    orrery_metric(name, value, unit, ORRERY_SUM);
}

G_NORETURN static void fail_with_status(int rank, int status)
{
    engine_fail(status, "rank %d exited with status %d", rank, status);
}

static void check_for_failure(void)
{
    if (failed_rank >= 0) {
        fail_with_status(failed_rank, failed_status);
    }
}

G_NORETURN static void finish(double time)
{
    launch->time = time;
    launch->compute = cpu_mean_compute_time();
    launch->messages = mpi_layer_messages() + shmem_layer_messages() + total(library()->messages);
    launch->bytes = mpi_layer_bytes() + shmem_layer_bytes() + total(library()->bytes);
    mpi_layer_report_algorithms(report_metric);
    adlib_layer_report(report_metric);
    if (used_device->report != NULL) {
        used_device->report(report_metric);
    }
    if (library()->report != NULL) {
        library()->report(report_metric, time);
    }
    account_finish(time);
    if (launch->files != FILES_UNWATCHED) {
        envp_tell_if_read();
    }
    launcher_finish();
    exit(0);
}

static void on_global_exit(void)
{
    check_for_failure();
    finish(thread_self->clock);
}

static void end_run(int exit_status)
{
    if (exit_status != 0) {
        fail_with_status(rank_self(), exit_status);
    }
    on_global_exit();
}

static void on_started(void)
{
    static const shmem_hooks_t shmem_hooks = {loader_list_segments, on_global_exit};
    launcher_close_inputs();
    launcher_catch_crashes();
    cpu_init(&launch->params, launch->is_built_in);
    nic_init(&launch->params);
    account_start();
    remote_init(&launch->params);
    shmem_layer_init(&shmem_hooks);
    used_device = device();
    mpi_layer_init(&launch->params, used_device);
    shims_init(launch->ranks, !launch->is_built_in);
    if (library()->init != NULL) {
        static library_program_t program;
        program = (library_program_t){program_argv, launch->is_built_in, loader_imports, end_run};
        library()->init(&launch->params, &program);
    }
}

HOT static void on_switched(const thread_t *thread)
{
    launch->running_rank = thread != NULL ? thread->rank : -1;
    if (thread != NULL) {
        shims_switch_to(thread->rank);
    }
}

static bool describe_wait(int rank, GString *text)
{
    if (shmem_layer_call(rank) != NULL) {
        g_string_append(text, shmem_layer_call(rank));
    } else if (library()->describe_wait != NULL) {
        return library()->describe_wait(rank, text);
    } else {
        mpi_layer_describe_wait(rank, text);
    }
    return true;
}

static void check_for_deadlock(void)
{
    g_autoptr(GString) lines = g_string_new("");
    int blocked = 0;
    for (int rank = 0; rank < launch->ranks; rank++) {
        g_autoptr(GString) wait = g_string_new("");
        if (rank_thread(rank)->state != THREAD_ENDED && describe_wait(rank, wait) &&
            ++blocked <= MOST_RANKS_LISTED) {
            g_string_append_printf(lines, "\n  rank %d: %s", rank, wait->str);
        }
    }
    if (blocked > MOST_RANKS_LISTED) {
        g_string_append_printf(lines, "\n  and %d more", blocked - MOST_RANKS_LISTED);
    }
    if (blocked > 0) {
        engine_fail(1, "deadlock: %d of %d ranks wait, and no message is under way%s", blocked,
                    launch->ranks, lines->str);
    }
}

static void on_stopped(void)
{
    check_for_failure();
    check_for_deadlock();
    double time = 0;
    for (int rank = 0; rank < launch->ranks; rank++) {
        time = MAX(time, rank_thread(rank)->clock);
    }
    finish(time);
}

static void on_failed(int exit_status, const char *message)
{
    launcher_fail(exit_status, message);
}

void rank_exit(int status)
{
    cpu_pause();
    shims_flush_rank();
    int rank = rank_self();
    status &= 0xff;
    if (mpi_layer_is_active(rank)) {
        engine_fail(MAX(status, 1), "rank %d exited with status %d without calling MPI_Finalize",
                    rank, status);
    }
    if (status != 0 && failed_rank < 0) {
        failed_rank = rank;
        failed_status = status;
    }
    if (library()->leave != NULL) {
        library()->leave();
    }
    shmem_layer_leave();
    thread_end();
}

void rank_run_main(int (*main_function)(int, char **, char **))
{
    cpu_pause();
    char **argv =
        library()->main_starts != NULL ? library()->main_starts(program_argv) : program_argv;
    argv = g_strdupv(argv); /* programs change theirs */
    cpu_resume(true);
    exit(main_function((int)g_strv_length(argv), argv,
                       launch->files != FILES_UNWATCHED ? envp_for_main() : environ));
}

/* SMPI runs the function of this name as each process. */
EXPORT void user_main_(void);

void user_main_(void)
{
    /* A built-in program uses every rank's stack alike, so guarding some of them is enough. */
    if (!context_guard_stack((size_t)launcher_param(PARAM_PROCESS_STACK),
                             !launch->is_built_in || bridge_rank_self() < GUARDED_BUILT_IN_RANKS)) {
        engine_fail(1, "cannot guard the stack of rank %d%s", bridge_rank_self(),
                    host_limits_advise());
    }
    /* All stacks end at the same offset in a page, so their busy tops would fight over a few sets
     * of the host's caches. */
    volatile char *gap =
        alloca((size_t)(1 + bridge_rank_self() % STACK_OFFSETS) * CACHE_LINE_BYTES);
    *gap = 0;
    thread_join();
    if (library()->run != NULL) {
        rank_exit(library()->run());
    }
    loader_run(program_argv);
}

void orrery_compute(double flops, double bytes)
{
    bool from_program = cpu_pause();
    if (!isfinite(flops + bytes) || flops < 0 || bytes < 0) {
        engine_fail(1, "orrery_compute needs finite amounts of zero or more, not %g and %g", flops,
                    bytes);
    }
    if (from_program) {
        cpu_charge(flops, bytes);
    }
    cpu_resume(from_program);
}

int orrery_launch(int argc, char **argv)
{
    static const engine_hooks_t hooks = {on_started, on_switched, on_stopped, on_failed};
    (void)argc;
    launcher_attach();
    if (launch->is_probe) {
        launcher_probe();
        return 0;
    }
    program_argv = argv + 1;
    host_limits_check_stacks();
    engine_init(launch->ranks, &hooks);
    loader_prepare(argv[1], launch->copies_program ? launch->scratch_folder : NULL);
    launch->has_started = true;
    variables_forget();

    GPtrArray *arguments = launcher_simgrid_arguments(launcher_library_path(), CONTEXT_GUARD_BYTES);
    launcher_add_simgrid_option(arguments, "contexts/guard-size:0");
    launcher_add_neutral_network(arguments);
    launcher_add_simgrid_option(arguments, "smpi/privatization:no");
    launcher_add_simgrid_option(arguments, "smpi/simulate-computation:no");
    g_ptr_array_add(arguments, NULL);
    bridge_launch((int)arguments->len - 1, (char **)arguments->pdata, NULL);
    launcher_fail(1, "SimGrid stopped before the ranks had; is SMPI_PRETEND_CC set?");
}
