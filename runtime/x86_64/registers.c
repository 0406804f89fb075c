#include "runtime/x86_64/registers.h"

#include <asm/prctl.h>
#include <sys/syscall.h>

enum {
    DIRECTION_FLAG = 0x400
};

static const int places[GENERAL_REGISTERS] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                              REG_R12, REG_R13, REG_R14, REG_R15};

void registers_complete(uint64_t *registers)
{
    registers[RSP] = (uintptr_t)(registers + REGISTER_PLACES) + RED_ZONE_BYTES;
    registers[R10] = guest->state.homes[0];
    registers[R11] = guest->state.homes[1];
}

void registers_go_on(const uint64_t *registers, uintptr_t address)
{
    guest->state.exit = 0;
    guest->state.target = address;
    guest->state.homes[0] = registers[R10];
    guest->state.homes[1] = registers[R11];
}

static float_state_t float_state_in(const struct _libc_fpstate *saved)
{
    return (float_state_t){saved->mxcsr, saved->cwd};
}

float_state_t registers_float_state(const uint64_t *registers)
{
    const char *below = (const char *)registers - VECTOR_SAVE_BYTES;
    return float_state_in((const void *)(below - (uintptr_t)below % VECTOR_SAVE_ALIGNMENT));
}

uintptr_t registers_operand(uint64_t *registers, const trace_t *trace)
{
    const address_t *operand = &trace->operand;
    if (trace->operand_target != 0) {
        return trace->operand_target + (trace->is_relative ? guest->state.base : 0);
    }
    /* Compilers make a fence of an atomic instruction on the top of the stack. */
    if (operand->base == RSP && operand->displacement <= 0 && operand->index == NO_REGISTER) {
        return 0;
    }
    registers_complete(registers);
    return (operand->segment != 0 ? (uintptr_t)__builtin_thread_pointer() : 0) +
           (operand->base != NO_REGISTER ? registers[operand->base] : 0) +
           (operand->index != NO_REGISTER ? registers[operand->index] * (uint64_t)operand->scale
                                          : 0) +
           (uint64_t)operand->displacement;
}

float_state_t registers_read(uint64_t *registers, const mcontext_t *context)
{
    for (int i = 0; i < GENERAL_REGISTERS; i++) {
        registers[i] = (uint64_t)context->gregs[places[i]];
    }
    registers[FLAGS_PLACE] = (uint64_t)context->gregs[REG_EFL];
    return float_state_in(context->fpregs);
}

void registers_write(mcontext_t *context, const uint64_t *registers, uintptr_t address)
{
    for (int i = 0; i < GENERAL_REGISTERS; i++) {
        context->gregs[places[i]] = (greg_t)registers[i];
    }
    context->gregs[REG_RIP] = (greg_t)address;
}

void registers_enter(mcontext_t *context)
{
    context->gregs[REG_R11] = (greg_t)guest->state.count;
    context->gregs[REG_RIP] = (greg_t)guest_missed;
}

__attribute__((naked, noinline)) void registers_jump(__attribute__((unused))
                                                     const uint64_t *registers,
                                                     __attribute__((unused)) uintptr_t address)
{
    __asm__(
        "mov %rsi, %rcx; .set place, 0\n"
        ".irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n"
        "    .if place != 1 && place != 7; mov 8 * place(%rdi), %\\name; .endif\n"
        "    .set place, place + 1\n"
        ".endr\n"
        "mov 8 * 7(%rdi), %rdi; jmp *%rcx");
}

/* The unwinder is told, in DWARF's numbers, which word of the context in rbx holds each register.
 */
__asm__(".pushsection .text; .globl registers_call_handler; .hidden registers_call_handler\n"
        ".macro kept_at register, word\n"
        "    .cfi_escape 0x10, \\register, 3, 0x73, (8 * \\word) & 127 | 128, \\word / 16\n"
        ".endm\n"
        "registers_call_handler: .cfi_startproc; .cfi_signal_frame\n"
        "push %rbx; mov %rdx, %rbx\n"
        ".cfi_escape 0x0f, 4, 0x73, 0xa0, 1, 0x06\n" /* the stack pointer, from word 20 */
        "kept_at 12, 9; kept_at 13, 10; kept_at 14, 11; kept_at 15, 12\n"
        "kept_at 6, 15; kept_at 3, 16; kept_at 16, 21\n"
        "call *%rcx; pop %rbx; ret\n"
        ".cfi_endproc; .popsection");

void registers_for_child(uint64_t *registers, uintptr_t stack)
{
    registers[RAX] = 0;
    registers[RSP] = stack != 0 ? stack : registers[RSP];
}

system_call_t registers_system_call(const uint64_t *registers)
{
    return (system_call_t){registers[RAX],
                           {registers[RDI], registers[RSI], registers[RDX], registers[R10],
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
    uint64_t back = (registers[FLAGS_PLACE] & DIRECTION_FLAG) != 0 ? bytes : 0;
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
