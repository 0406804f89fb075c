/* The program's signal handlers run in translation too, and see the program's own context. */
#include "runtime/translator/internal.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef void (*handler_t)(int, siginfo_t *, void *);

/* As the kernel has it. */
typedef struct action {
    handler_t handler;
    uint64_t flags;
    void *restorer;
    uint64_t mask;
} action_t;

static const int places[GENERAL_REGISTERS] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                              REG_R12, REG_R13, REG_R14, REG_R15};

static action_t actions[NSIG];
static bool is_delivering;

/* Exact for an instruction that has faulted, and near for one that was only interrupted. */
static void show_program(greg_t *registers)
{
    const guest_state_t *state = &guest->state;
    const trace_point_t *point = traces_point_at((uintptr_t)registers[REG_RIP]);
    int own[] = {point != NULL ? point->trace->temporary : R10,
                 point != NULL ? point->trace->counter : R11};
    for (int i = 0; i < 2; i++) {
        registers[places[own[i]]] =
            (greg_t)(own[i] == R10 + i ? state->homes[i] : state->spills[i]);
    }
    if (point != NULL) {
        registers[REG_RIP] =
            (greg_t)(point->address + (point->trace->is_relative ? state->base : 0));
    }
}

void translator_show_program(ucontext_t *context)
{
    if (traces_point_at((uintptr_t)context->uc_mcontext.gregs[REG_RIP]) != NULL) {
        show_program(context->uc_mcontext.gregs);
    }
}

/* It is in one of three places, and only there can it be within the slice. */
static uint64_t count_of(const greg_t *registers)
{
    const guest_state_t *state = &guest->state;
    const trace_point_t *point = traces_point_at((uintptr_t)registers[REG_RIP]);
    const uint64_t counts[] = {
        (uint64_t)registers[places[point != NULL ? point->trace->counter : R11]],
        (uint64_t)registers[REG_R11]};
    for (int i = 0; i < 2; i++) {
        if (counts[i] >= state->count && counts[i] <= state->limit + SAMPLE_LENGTH) {
            return counts[i];
        }
    }
    return state->count;
}

static void run_in_translation(int number, siginfo_t *info, ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const mcontext_t interrupted = context->uc_mcontext;
    guest_state_t state = guest->state;
    meter_start_handler((uintptr_t)actions[number].handler, count_of(registers));
    show_program(registers);
    const mcontext_t shown = context->uc_mcontext;
    guest_enter();
    actions[number].handler(number, info, context);
    guest_leave();
    if (registers[REG_RIP] != shown.gregs[REG_RIP]) {
        state.homes[0] = (uint64_t)registers[REG_R10];
        state.homes[1] = (uint64_t)registers[REG_R11];
        state.target = (uint64_t)registers[REG_RIP];
        registers[REG_R11] = (greg_t)state.count;
        registers[REG_RIP] = (greg_t)guest_missed;
    } else {
        for (int i = 0; i < NGREG; i++) {
            registers[i] =
                shown.gregs[i] != interrupted.gregs[i] ? interrupted.gregs[i] : registers[i];
        }
        /* It was not code, but the handler may have made it so. */
        if (registers[REG_RIP] == (greg_t)state.target) {
            registers[REG_RIP] = (greg_t)guest_missed;
        }
    }
    meter_end_handler(&state);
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
    uintptr_t at = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    bool is_fault = info->si_code > 0 && (number == SIGSEGV || number == SIGBUS);
    bool is_guest_thread = meter_follows_caller(); /* others run natively, but inherit gs */
    bool was_delivering = is_guest_thread && is_delivering;
    if (is_guest_thread && !is_fault &&
        guest_is_on_own_stack((uintptr_t)context->uc_mcontext.gregs[REG_RSP])) {
        defer(number, info, context);
    } else if (was_delivering ||
               (is_guest_thread && (traces_point_at(at) != NULL || guest_is_routine(at) ||
                                    (is_fault && at == guest->state.target)))) {
        is_delivering = false;
        run_in_translation(number, info, context);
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
