/* Decides where translated code goes on when it has left a trace. */
#include "runtime/translator/internal.h"

#include "runtime/x86_64/spin.h"

#include <errno.h>
#include <stdio.h>

translator_host_t translator_host;

/* For translator_interrupt(), which may run the emulator, and so other threads. */
static stop_t stop;

void translator_init(const translator_host_t *host)
{
    translator_host = *host;
    const char *lack = guest_init();
    if (lack != NULL) {
        char message[256];
        snprintf(message, sizeof message,
                 "counting computation needs %s, or set cpu.model to "
                 "measured or none",
                 lack);
        host->fail(message);
    }
    traces_init();
    code_map_init();
}

static void refuse(uintptr_t address)
{
    const unsigned char *bytes = (const unsigned char *)address; /* NOLINT(*-no-int-to-ptr) */
    char message[512];
    snprintf(message, sizeof message, "cannot translate %s (bytes %02x %02x) at %s; %s",
             decode(bytes).name, bytes[0], bytes[1],
             translator_host.describe != NULL ? translator_host.describe(bytes) : "its address",
             trace_store.has_gates ? "a program with threads or timers cannot use it"
                                   : "set cpu.model to measured or none");
    translator_host.fail(message);
}

/* What is not code is run as it is, so that it faults as it would have. */
static void go_to(uintptr_t address, const trace_exit_t *exit)
{
    guest_state_t *state = &guest->state;
    bool is_link = exit != NULL && exit->kind == EXIT_UNLINKED;
    trace_t *trace = traces_find(address, is_link ? exit->is_sampled : state->first_bucket != 0);
    state->exit = 0;
    state->target = address;
    state->next = trace != NULL ? trace->entry : (const void *)address; /* NOLINT(*-int-to-ptr) */
    if (trace == NULL) {
        return;
    }
    if (is_link && trace->is_relative == exit->trace->is_relative) {
        aim_jump(exit->jump, trace->entry);
    } else if ((exit == NULL || exit->kind == EXIT_OUTDATED) && !trace->can_be_looked_up) {
        trace_add_lookup(&trace_store, trace);
    }
}

static bool is_spin(trace_t *trace, uintptr_t address)
{
    if (!trace->is_examined) {
        trace->is_examined = true;
        trace->is_spin = code_is_spin((const unsigned char *)address); /* NOLINT(*-int-to-ptr) */
    }
    return trace->is_spin;
}

/* Each of these returns whether the program stops, and then has filled in `stop`. */
static bool reach_limit(trace_t *trace, uintptr_t address)
{
    if (meter_has_siblings()) {
        stop.kind = trace->gate == GATE_NONE && is_spin(trace, address) ? STOP_LOOP : STOP_TURN;
        if (stop.kind == STOP_LOOP || (trace->is_private && translator_host.has_released())) {
            return true;
        }
        return !meter_put_off_look() && meter_reach_limit(address, trace);
    }
    if (meter_is_patient() && !is_spin(trace, address) && meter_extend_turn()) {
        return false;
    }
    stop.kind = STOP_TURN;
    bool ends_turn = meter_reach_limit(address, trace);
    stop.is_in_spin = ends_turn && is_spin(trace, address);
    return ends_turn;
}

static bool reach_gate(const trace_t *trace, uint64_t *registers)
{
    stop.kind = trace->gate == GATE_PAUSE ? STOP_PAUSE : STOP_ATOMIC;
    stop.operand = trace->gate == GATE_ATOMIC ? registers_operand(registers, trace) : 0;
    if (stop.operand != 0 && !translator_host.needs_order(stop.operand)) {
        guest->state.gate_limits[GATE_ATOMIC] = guest->state.count + 1;
        return false;
    }
    return true;
}

static bool dispatch(uint64_t *registers)
{
    guest_state_t *state = &guest->state;
    if (state->exit == 0) {
        go_to(state->target, NULL);
        return false;
    }
    const trace_exit_t *exit = &trace_store.exits[state->exit];
    uintptr_t address = exit->target + (exit->trace->is_relative ? state->base : 0);
    bool stops = false;
    switch (exit->kind) {
    case EXIT_LIMIT:
        stops = reach_limit(exit->trace, address);
        break;
    case EXIT_GATE:
        stops = reach_gate(exit->trace, registers);
        break;
    case EXIT_OUTDATED:
        exit->trace->is_outdated = true;
        break;
    case EXIT_SYSTEM_CALL:
        stop.kind = STOP_SYSTEM_CALL;
        stops = !system_call_make(registers, exit->trace->is_free);
        if (stops && translator_host.stop == NULL) {
            state->next = exit->go_on[system_call_clones(registers[RAX])];
            return false;
        }
        break;
    case EXIT_QUESTION:
        stop.kind = STOP_QUESTION;
        stop.question = exit->question;
        stops = true;
        break;
    case EXIT_STRING:
        meter_move_string(address, registers_string(registers, exit));
        state->next = exit->go_on[state->first_bucket != 0];
        return false;
    case EXIT_UNSUPPORTED:
        refuse(address);
        break;
    case EXIT_UNLINKED:
        break;
    }
    if (stops) {
        stop.address = state->target = state->call_site = address;
        state->exit = 0;
    } else {
        go_to(address, exit);
    }
    return stops;
}

__attribute__((used)) bool translator_dispatch(uint64_t *registers)
{
    int own_errno = errno;
    bool stops = dispatch(registers);
    errno = own_errno;
    return stops;
}

__attribute__((used)) void translator_interrupt(bool stops, uint64_t *registers)
{
    int own_errno = errno;
    stop_t own = stop;
    signals_deliver_deferred();
    if (stops) {
        own.registers = registers;
        own.float_state = registers_float_state(registers);
        registers_complete(registers);
        translator_host.stop(&own);
        registers_go_on(registers, own.address);
    }
    errno = own_errno;
}

void translator_enter_from(ucontext_t *context, const stop_t *at)
{
    registers_go_on(at->registers, at->address);
    registers_enter(&context->uc_mcontext);
}
