#include "runtime/x86_64/registers.h"

#include <asm/prctl.h>
#include <sys/syscall.h>

enum {
    FLAGS = GENERAL_REGISTERS, /* their place among the saved registers */
    DIRECTION_FLAG = 0x400
};

static const int places[GENERAL_REGISTERS] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                              REG_R12, REG_R13, REG_R14, REG_R15};

system_call_t registers_system_call(const uint64_t *registers)
{
    return (system_call_t){registers[RAX],
                           {registers[RDI], registers[RSI], registers[RDX], guest->state.homes[0],
                            registers[R8], registers[R9]},
                           registers[RAX] == SYS_arch_prctl && registers[RDI] == ARCH_SET_GS};
}

void registers_set_result(uint64_t *registers, long result)
{
    registers[RAX] = (uint64_t)result;
}

string_move_t registers_string(const uint64_t *registers, const trace_exit_t *exit)
{
    uint64_t bytes = registers[RCX] * (uint64_t)exit->element_bytes;
    uint64_t back = (registers[FLAGS] & DIRECTION_FLAG) != 0 ? bytes : 0;
    return (string_move_t){registers[RDI] - back, exit->copies ? registers[RSI] - back : 0, bytes};
}

/* It is in one of three places, and only there can it be within the slice. */
uint64_t registers_count(const mcontext_t *context, const trace_point_t *point)
{
    const guest_state_t *state = &guest->state;
    const int counters[] = {point != NULL ? point->trace->counter : R11, R11};
    for (int i = 0; i < 2; i++) {
        uint64_t count = (uint64_t)context->gregs[places[counters[i]]];
        if (count >= state->count && count <= state->limit + SAMPLE_LENGTH) {
            return count;
        }
    }
    return state->count;
}

void registers_show_program(mcontext_t *context, const trace_point_t *point)
{
    const guest_state_t *state = &guest->state;
    const int own[] = {point != NULL ? point->trace->temporary : R10,
                       point != NULL ? point->trace->counter : R11};
    for (int i = 0; i < 2; i++) {
        context->gregs[places[own[i]]] =
            (greg_t)(own[i] == R10 + i ? state->homes[i] : state->spills[i]);
    }
    if (point != NULL) {
        uintptr_t address = point->address + (point->trace->is_relative ? state->base : 0);
        context->gregs[REG_RIP] = (greg_t)address;
    }
}

void registers_resume(mcontext_t *context, const mcontext_t *interrupted, const mcontext_t *shown,
                      guest_state_t *state)
{
    greg_t *registers = context->gregs;
    if (registers[REG_RIP] != shown->gregs[REG_RIP]) {
        state->homes[0] = (uint64_t)registers[REG_R10];
        state->homes[1] = (uint64_t)registers[REG_R11];
        state->target = (uint64_t)registers[REG_RIP];
        registers[REG_R11] = (greg_t)state->count;
    } else {
        for (int i = 0; i < NGREG; i++) {
            if (shown->gregs[i] != interrupted->gregs[i]) {
                registers[i] = interrupted->gregs[i];
            }
        }
    }
    /* Also after a jump to what was not code, since the handler may have made it so. */
    if (registers[REG_RIP] == (greg_t)state->target) {
        registers[REG_RIP] = (greg_t)guest_missed;
    }
}
