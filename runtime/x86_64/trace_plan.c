#include "runtime/x86_64/trace_plan.h"

#include "models/hardware/core/model/spec.h"

#include <stdlib.h>
#include <sys/param.h>

/* The translator never takes these. */
#define RESERVED (1U << RSP | 1U << RAX)

enum {
    MOST_COPIES = 8,
    MOST_UNROLLED = 160, /* instructions */
    UNKNOWN_STEP = 1 << 20
};

static int take_register(unsigned *used, int preferred)
{
    int reg = (*used >> preferred & 1) == 0 ? preferred : 31 - __builtin_clz(~*used & 0xf3ff);
    *used |= 1U << reg;
    return reg;
}

/* Returns the registers that the instructions use. */
static unsigned read_instructions(trace_plan_t *plan, trace_t *trace, const unsigned char *bytes)
{
    unsigned used = RESERVED;
    for (plan->count = 0; plan->count < TRACE_MOST_INSTRUCTIONS;) {
        decoded_t *decoded = &plan->instructions[plan->count];
        *decoded = decode(bytes);
        trace->hides_gates |= decoded->gate != GATE_NONE && !trace->has_gates;
        decoded->gate = trace->has_gates ? decoded->gate : GATE_NONE;
        if (trace->has_questions && decoded->question.kind != QUESTION_NONE) {
            decoded->flow = FLOW_QUESTION;
        }
        unsigned needs = decoded->flow != FLOW_SYSTEM_CALL ? decoded->used : 0;
        if (__builtin_popcount(used | needs) > GENERAL_REGISTERS - 2 ||
            (decoded->gate != GATE_NONE && plan->count > 0)) {
            break;
        }
        used |= needs;
        bool is_branch = decoded->flow == FLOW_BRANCH;
        decoded->timing.is_fused = is_branch && plan->count > 0 && decoded[-1].is_comparison;
        decoded->timing.ends_block = decoded->flow != FLOW_ON;
        plan->count++;
        if (decoded->flow != FLOW_ON && !(is_branch && decoded->target > (uintptr_t)bytes)) {
            break;
        }
        bytes += decoded->timing.length;
    }
    plan->instructions[plan->count - 1].timing.ends_block = true;
    return used;
}

static unsigned registers_of(const address_t *address)
{
    return (address->base != NO_REGISTER ? 1U << address->base : 0) |
           (address->index != NO_REGISTER ? 1U << address->index : 0);
}

static bool is_beside_tracked(const trace_plan_t *plan, int i)
{
    const address_t *own = &plan->instructions[i].address;
    while (i-- > 0 && (plan->instructions[i].written & registers_of(own)) == 0) {
        const address_t *other = &plan->instructions[i].address;
        if (plan->instructions[i].timing.is_tracked && other->base == own->base &&
            other->index == own->index && other->scale == own->scale &&
            labs((long)other->displacement - own->displacement) < LINE_BYTES) {
            return true;
        }
    }
    return false;
}

static bool should_track(const trace_plan_t *plan, int i)
{
    const decoded_t *decoded = &plan->instructions[i];
    unsigned registers = registers_of(&decoded->address);
    return decoded->timing.has_address && (registers & ~(1U << RSP)) != 0 &&
           decoded->address.segment == 0 && !is_beside_tracked(plan, i);
}

/* What one pass through the loop adds to the register. */
static long step_of(const trace_plan_t *plan, int reg)
{
    long step = 0;
    for (int i = 0; i < plan->count && reg != NO_REGISTER; i++) {
        const decoded_t *decoded = &plan->instructions[i];
        if (decoded->stepped == reg) {
            step += decoded->step;
        } else if ((decoded->written >> reg & 1) != 0) {
            return UNKNOWN_STEP;
        }
    }
    return step;
}

static void plan_unrolling(trace_plan_t *plan)
{
    for (int i = 0; i < plan->count; i++) {
        const address_t *address = &plan->instructions[i].address;
        if (plan->instructions[i].timing.is_tracked) {
            long stride =
                labs(step_of(plan, address->base) + address->scale * step_of(plan, address->index));
            int *period = &plan->periods[i];
            while (*period < MOST_COPIES && 2 * *period * stride <= LINE_BYTES &&
                   2 * *period * plan->count <= MOST_UNROLLED) {
                *period *= 2;
            }
            plan->copies = MAX(plan->copies, *period);
        }
    }
}

void trace_plan(trace_plan_t *plan, trace_t *trace, const unsigned char *bytes)
{
    unsigned used = read_instructions(plan, trace, bytes);
    const decoded_t *last = &plan->instructions[plan->count - 1];
    trace->bytes = (size_t)(last->bytes - bytes) + last->timing.length;
    trace->temporary = take_register(&used, R10);
    trace->counter = take_register(&used, R11);
    plan->is_loop = last->flow == FLOW_BRANCH && last->target == (uintptr_t)bytes;
    trace->is_endless = last->flow == FLOW_JUMP && last->target == (uintptr_t)bytes;
    trace->gate = plan->instructions->gate;
    trace->operand =
        plan->instructions->timing.has_address ? plan->instructions->address : AT(NO_REGISTER, 0);
    trace->operand_target = plan->instructions->is_rip_relative
                                ? plan->instructions->target - ((uintptr_t)bytes - trace->address)
                                : 0;
    plan->copies = 1;
    for (int i = 0; i < plan->count; i++) {
        trace->is_endless &= plan->instructions[i].flow != FLOW_BRANCH;
        plan->instructions[i].timing.is_tracked =
            trace->is_stamped && !trace->is_free && should_track(plan, i);
        plan->periods[i] = 1;
    }
    if (plan->is_loop && !trace->is_sampled && trace->gate == GATE_NONE) {
        plan_unrolling(plan);
    }
}
