/* Decides where translated code goes on when it has left a trace. */
#include "runtime/translator/internal.h"

#include "runtime/x86_64/spin.h"

#include <errno.h>
#include <stdio.h>

translator_host_t translator_host;
static bool is_spinning; /* where the last turn ended */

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
    snprintf(message, sizeof message,
             "cannot translate %s (bytes %02x %02x) at %s; set cpu.model to measured or none",
             decode(bytes).name, bytes[0], bytes[1],
             translator_host.describe != NULL ? translator_host.describe(bytes) : "its address");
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

static bool dispatch(uint64_t *registers)
{
    guest_state_t *state = &guest->state;
    if (state->exit == 0) {
        go_to(state->target, NULL);
        return false;
    }
    const trace_exit_t *exit = &trace_store.exits[state->exit];
    uintptr_t address = exit->target + (exit->trace->is_relative ? state->base : 0);
    bool ends_turn = false;
    switch (exit->kind) {
    case EXIT_LIMIT:
        if (meter_is_patient() && !is_spin(exit->trace, address) && meter_extend_turn()) {
            break;
        }
        ends_turn = meter_reach_limit(address, exit->trace);
        is_spinning = ends_turn && is_spin(exit->trace, address);
        break;
    case EXIT_OUTDATED:
        exit->trace->is_outdated = true;
        break;
    case EXIT_SYSTEM_CALL:
        if (!system_call_make(registers)) {
            state->next = exit->go_on[system_call_clones(registers_system_call(registers).number)];
            return false;
        }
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
    go_to(address, exit);
    return ends_turn;
}

__attribute__((used)) bool translator_dispatch(uint64_t *registers)
{
    int own_errno = errno;
    bool ends_turn = dispatch(registers);
    errno = own_errno;
    return ends_turn;
}

__attribute__((used)) void translator_interrupt(bool ends_turn)
{
    int own_errno = errno;
    signals_deliver_deferred();
    if (ends_turn) {
        guest_state_t own = guest->state;
        translator_host.end_turn(is_spinning);
        guest->state.exit = 0;
        guest->state.target = own.target;
        guest->state.homes[0] = own.homes[0];
        guest->state.homes[1] = own.homes[1];
    }
    errno = own_errno;
}
