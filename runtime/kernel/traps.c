/* The signals by which the host reports on a program's code: its faults and, where that code is not
 * translated, its system calls and its readings of the time-stamp counter. */
#include "runtime/kernel/internal.h"

#include "models/hardware/core/model/reuse.h"
#include "runtime/x86_64/host.h"

#include <sys/prctl.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
static struct sigaction former_actions[NSIG];

/* A fault arrives on the one signal stack, on which no thread may stop. So it is noted here, and
 * comes again as SIGSYS, on the thread's own stack. Its number is 0 for none. */
static siginfo_t passed_on;

static void stop_in(ucontext_t *context, stop_kind_t kind, question_t question)
{
    uint64_t registers[REGISTER_PLACES];
    stop_t stop = {.kind = kind,
                   .address = (uintptr_t)signal_instruction(context) + question.length,
                   .registers = registers,
                   .float_state = registers_read(registers, &context->uc_mcontext),
                   .question = question};
    cpu_stop(&stop);
    registers_write(&context->uc_mcontext, registers, stop.address);
    if (cpu_is_translating()) {
        translator_enter_from(context, &stop);
    }
}

static question_t question_in(const siginfo_t *info, const ucontext_t *context)
{
    bool may_ask = info->si_signo == SIGSEGV && info->si_code == SI_KERNEL;
    return may_ask ? question_that_trapped(signal_instruction(context)) : (question_t){0};
}

/* The emulator's own code, and a device's, get the host's answer. */
static void answer_for_host(ucontext_t *context, question_t question)
{
    uint64_t registers[REGISTER_PLACES];
    registers_read(registers, &context->uc_mcontext);
    if (question.kind != QUESTION_NONE) {
        prctl(PR_SET_TSC, PR_TSC_ENABLE);
        question_answer(question, &(answers_t){.ticks = __builtin_ia32_rdtsc()}, registers);
        prctl(PR_SET_TSC, cpu_is_translating() ? PR_TSC_ENABLE : PR_TSC_SIGSEGV);
    } else {
        system_call_t asked = registers_system_call(registers);
        call_t call = {.number = (long)asked.number};
        memcpy(call.arguments, asked.arguments, sizeof call.arguments);
        registers_set_result(registers, call_on_host(&call));
    }
    registers_write(&context->uc_mcontext, registers,
                    (uintptr_t)signal_instruction(context) + question.length);
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    siginfo_t fault = passed_on;
    passed_on.si_signo = 0;
    question_t question = question_in(&fault, context);
    if (!cpu_program_has_control()) {
        answer_for_host(context, question);
    } else if (fault.si_signo == 0 || question.kind != QUESTION_NONE) {
        stop_in(context, fault.si_signo == 0 ? STOP_SYSTEM_CALL : STOP_QUESTION, question);
    } else {
        signals_handle_fault(&fault, context);
    }
}

static void crash(int number, siginfo_t *info, void *context)
{
    cpu_restore_thread_pointer();
    signal(number, SIG_DFL);
    if ((former_actions[number].sa_flags & SA_SIGINFO) != 0) {
        former_actions[number].sa_sigaction(number, info, context);
    } else {
        raise(number);
    }
}

/* A fault while one is being passed on means that the thread's stack is used up. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    fault_handling_t handling = info->si_code > 0 ? signals_fault_handling(number) : FAULT_IS_FATAL;
    if (passed_on.si_signo != 0) {
        crash(number, &passed_on, context);
    } else if (handling == FAULT_ON_OWN_STACK || question_in(info, context).kind != QUESTION_NONE) {
        passed_on = *info;
        syscall(SYS_tgkill, getpid(), gettid(), SIGSYS);
    } else if (handling == FAULT_ON_SIGNAL_STACK) {
        sigprocmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
        signals_handle_fault(info, context);
    } else {
        crash(number, info, context);
    }
}

bool traps_init(void)
{
    struct sigaction for_faults = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&for_faults.sa_mask, SIGSYS);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        sigaction(faults[i], &for_faults, &former_actions[faults[i]]);
    }
    sigaction(SIGSYS,
              &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER},
              NULL);
    /* Linux has had this since 5.11. The emulator's own libraries are exempt. */
    return prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, common_memory[0].start,
                 common_memory[0].bytes, NULL) == 0;
}

void kernel_trap_ticks(bool traps)
{
    prctl(PR_SET_TSC, traps ? PR_TSC_SIGSEGV : PR_TSC_ENABLE);
}
