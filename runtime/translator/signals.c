/* The program's signal handlers run in translation too, and see the program's own context. */
#include "runtime/translator/internal.h"
#include "runtime/x86_64/host.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef signal_handler_t *handler_t;

/* As the kernel has it. */
typedef struct action {
    handler_t handler;
    uint64_t flags;
    void *restorer;
    uint64_t mask;
} action_t;

static action_t actions[NSIG];
static volatile sig_atomic_t is_delivering;

static const trace_point_t *point_of(const ucontext_t *context)
{
    return traces_point_at((uintptr_t)signal_instruction(context));
}

void translator_show_program(ucontext_t *context)
{
    if (point_of(context) != NULL) {
        registers_show_program(&context->uc_mcontext, point_of(context));
    }
}

static void run_in_translation(handler_t handler, int number, siginfo_t *info, ucontext_t *context)
{
    const mcontext_t interrupted = context->uc_mcontext;
    guest_state_t state = guest->state;
    meter_start_handler((uintptr_t)handler, registers_count(&interrupted, point_of(context)));
    registers_show_program(&context->uc_mcontext, point_of(context));
    const mcontext_t shown = context->uc_mcontext;
    guest_enter();
    handler(number, info, context);
    guest_leave();
    registers_resume(&context->uc_mcontext, &interrupted, &shown, &state);
    meter_end_handler(&state);
}

/* A jump to what is not code faults outside the translations. */
static bool was_in_translation(const ucontext_t *context, bool is_fault)
{
    uintptr_t at = (uintptr_t)signal_instruction(context);
    return traces_point_at(at) != NULL || guest_is_routine(at) ||
           (is_fault && guest != NULL && at == guest->state.target);
}

void translator_run_handler(signal_handler_t *handler, int number, siginfo_t *info,
                            ucontext_t *context)
{
    if (was_in_translation(context, true)) {
        run_in_translation(handler, number, info, context);
    } else {
        handler(number, info, context);
        guest_leave();
    }
}

/* It comes again once the dispatcher is back on the program's stack. */
static void defer(int number, siginfo_t *info, ucontext_t *context)
{
    sigaddset(&context->uc_sigmask, number);
    sigprocmask(SIG_BLOCK, &context->uc_sigmask, NULL);
    if ((actions[number].flags & SA_RESETHAND) != 0) {
        signals_set_action(number, &actions[number], NULL);
    }
    syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info);
    guest->deferred_signals |= (uint64_t)1 << (number - 1);
}

static void on_signal(int number, siginfo_t *info, void *data)
{
    ucontext_t *context = data;
    bool is_fault = info->si_code > 0 && (number == SIGSEGV || number == SIGBUS);
    bool is_guest_thread = meter_follows_caller(); /* others run natively, but inherit gs */
    bool was_delivering = is_guest_thread && is_delivering;
    if (is_guest_thread && !is_fault &&
        guest_is_on_own_stack((uintptr_t)signal_stack_pointer(context))) {
        defer(number, info, context);
    } else if (was_delivering || (is_guest_thread && was_in_translation(context, is_fault))) {
        is_delivering = false;
        run_in_translation(actions[number].handler, number, info, context);
        is_delivering = was_delivering;
    } else {
        actions[number].handler(number, info, context);
        guest_leave();
    }
}

void signals_deliver_deferred(void)
{
    uint64_t mask = guest->deferred_signals;
    if (mask != 0) {
        guest->deferred_signals = 0;
        is_delivering = true;
        syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &mask, NULL, sizeof mask);
        is_delivering = false;
    }
}

/* The emulator's own handlers stay native. */
static bool is_programs(handler_t handler)
{
    const code_region_t *region =
        (uintptr_t)handler > (uintptr_t)SIG_IGN ? code_map_find((uintptr_t)handler) : NULL;
    return region != NULL && !region->is_free;
}

long signals_set_action(int number, const void *action, void *former)
{
    action_t wanted = action != NULL ? *(const action_t *)action : (action_t){0};
    action_t given = wanted;
    action_t had = {0};
    action_t programs = {0};
    if (number > 0 && number < NSIG) {
        programs = actions[number];
        if (is_programs(wanted.handler)) {
            actions[number] = wanted;
            given.handler = on_signal;
            given.flags |= SA_SIGINFO;
        }
    }
    long result =
        syscall(SYS_rt_sigaction, number, action != NULL ? &given : NULL, &had, sizeof had.mask);
    if (result == 0 && former != NULL) {
        *(action_t *)former = had.handler == on_signal ? programs : had;
    }
    return result;
}
