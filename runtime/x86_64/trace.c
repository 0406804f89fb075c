#include "runtime/x86_64/trace.h"

#include "models/hardware/core/model/reuse.h"
#include "runtime/x86_64/trace_plan.h"

enum {
    LINE_BITS = 6,
    SHORT_STRING_BYTES = 256 /* a shorter one has a fixed cost */
};

/* A jump out of the trace's main line. Its code follows the trace's. */
typedef struct side_exit {
    code_t jump;
    exit_kind_t kind;
    uintptr_t target;
    bool has_saved_flags;
} side_exit_t;

static struct {
    trace_store_t *store;
    code_t *code;
    trace_t *trace;
    uintptr_t base;
    trace_plan_t plan;
    int side_count;
    side_exit_t sides[2 * TRACE_MOST_INSTRUCTIONS];
} out;

static uintptr_t end_of(const decoded_t *decoded)
{
    return (uintptr_t)decoded->bytes + decoded->timing.length;
}

/* The register gets that address in the running copy. */
static void put_address(int reg, uintptr_t address)
{
    if (out.trace->is_relative) {
        put_memory(out.code, LOAD, reg, STATE(base));
        put_memory(out.code, LOAD_ADDRESS, reg, AT(reg, (int)(address - out.base)));
    } else {
        put_number(out.code, reg, address);
    }
}

static bool has_usual_registers(void)
{
    return out.trace->temporary == R10 && out.trace->counter == R11;
}

static void put_own_registers(void)
{
    if (out.trace->temporary != R10) {
        put_memory(out.code, STORE, out.trace->temporary, STATE(spills[0]));
        put_memory(out.code, LOAD, R10, STATE(homes[0]));
    }
    if (out.trace->counter != R11) {
        put_memory(out.code, STORE, out.trace->counter, STATE(spills[1]));
        put_move(out.code, out.trace->counter, R11);
        put_memory(out.code, LOAD, R11, STATE(homes[1]));
    }
}

static void put_usual_registers(void)
{
    if (out.trace->temporary != R10) {
        put_memory(out.code, STORE, R10, STATE(homes[0]));
        put_memory(out.code, LOAD, out.trace->temporary, STATE(spills[0]));
    }
    if (out.trace->counter != R11) {
        put_memory(out.code, STORE, R11, STATE(homes[1]));
        put_move(out.code, R11, out.trace->counter);
        put_memory(out.code, LOAD, out.trace->counter, STATE(spills[1]));
    }
}

static trace_exit_t *put_exit(exit_kind_t kind, uintptr_t target)
{
    trace_exit_t *exit = out.store->next_exit++;
    *exit = (trace_exit_t){.kind = kind,
                           .trace = out.trace,
                           .target = target - out.base,
                           .is_sampled = out.trace->is_sampled};
    put_memory(out.code, STORE_NUMBER, 0, STATE(exit));
    put_32(out.code, (uint32_t)(exit - out.store->exits));
    put_memory(out.code, JUMP_THROUGH, 4, IN_GUEST(NO_REGISTER, 1, GUEST_OFFSET(dispatch)));
    return exit;
}

/* With the usual registers. */
static trace_exit_t *put_link(uintptr_t target)
{
    code_t jump = put_jump(out.code, ALWAYS, NULL);
    trace_exit_t *exit = put_exit(EXIT_UNLINKED, target);
    exit->jump = jump;
    return exit;
}

static void put_side_exit(int condition, exit_kind_t kind, uintptr_t target, bool has_saved_flags)
{
    out.sides[out.side_count++] =
        (side_exit_t){put_jump(out.code, condition, NULL), kind, target, has_saved_flags};
}

static void put_flags_back(void)
{
    PUT(out.code, 0x04, 0x7f, 0x9e); /* add al, 127; sahf */
    put_memory(out.code, LOAD, RAX, STATE(saved_rax));
}

static void put_side_exits(void)
{
    for (const side_exit_t *side = out.sides; side < out.sides + out.side_count; side++) {
        aim_jump(side->jump, *out.code);
        if (side->has_saved_flags) {
            put_flags_back();
        }
        put_usual_registers();
        if (side->kind == EXIT_UNLINKED && !has_usual_registers()) {
            put_link(side->target);
        } else {
            put_exit(side->kind, side->target)->jump = side->jump;
        }
    }
}

/* One side exit serves all the bytes, as each difference jumps to the comparison's last jump. */
static void put_self_check(const unsigned char *bytes)
{
    put_address(out.trace->temporary, (uintptr_t)bytes);
    code_t previous = NULL;
    for (size_t i = 0; i < out.trace->bytes; i++) {
        put_memory(out.code, COMPARE_BYTE, 7, AT(out.trace->temporary, (int)i));
        PUT(out.code, bytes[i]);
        if (previous != NULL) {
            aim_jump(previous, *out.code);
        }
        previous = put_jump(out.code, IF_NOT_EQUAL, NULL);
    }
    out.sides[out.side_count++] = (side_exit_t){previous, EXIT_OUTDATED, (uintptr_t)bytes, true};
}

static void put_checks(const unsigned char *bytes)
{
    bool saves_flags = out.trace->is_volatile || !decode_flags_are_dead(bytes);
    if (saves_flags) {
        put_memory(out.code, STORE, RAX, STATE(saved_rax));
        PUT(out.code, 0x9f, 0x0f, 0x90, 0xc0); /* lahf; seto al */
    }
    if (out.trace->is_volatile) {
        put_self_check(bytes);
    }
    put_memory(out.code, COMPARE_WITH, out.trace->counter,
               out.trace->is_private ? STATE(private_limit) : STATE(limit));
    put_side_exit(IF_NOT_BELOW, EXIT_LIMIT, (uintptr_t)bytes, saves_flags);
    if (out.trace->gate != GATE_NONE) {
        address_t limit = STATE(gate_limits);
        limit.displacement += (int)(out.trace->gate * sizeof(uint64_t));
        put_memory(out.code, COMPARE_WITH, out.trace->counter, limit);
        put_side_exit(IF_NOT_BELOW, EXIT_GATE, (uintptr_t)bytes, saves_flags);
    }
    if (saves_flags) {
        put_flags_back();
    }
}

static void put_effective_address(const decoded_t *decoded)
{
    address_t address = decoded->address;
    address.segment = 0;
    if (decoded->is_rip_relative) {
        put_address(out.trace->temporary, decoded->target);
    } else {
        put_memory(out.code, LOAD_ADDRESS, out.trace->temporary, address);
    }
}

static void put_stamp(const decoded_t *decoded)
{
    int temporary = out.trace->temporary;
    address_t stamp = IN_GUEST(temporary, sizeof(uint32_t), 0);
    stamp.is_32_bit = stamp_count == LEAST_STAMPS;
    put_effective_address(decoded);
    put_rotate_right(out.code, temporary, temporary, LINE_BITS);
    if (!stamp.is_32_bit) {
        put_keep_32(out.code, temporary);
    }
    put_memory(out.code, STORE_32, out.trace->counter, stamp);
}

/* Counts the block that starts with that instruction, and returns its length. While a sample is
 * recorded, the count is the position in it. */
static int put_count(int first)
{
    int counter = out.trace->counter;
    int length = 1;
    while (!out.plan.instructions[first + length - 1].timing.ends_block) {
        length++;
    }
    if (out.trace->is_sampled) {
        put_memory(out.code, STORE_NUMBER_32, 0, IN_GUEST(counter, 4, GUEST_OFFSET(blocks)));
        put_32(out.code, (uint32_t)(out.store->next_instruction - out.store->instructions));
        for (int i = first; i < first + length; i++) {
            *out.store->next_instruction++ = out.plan.instructions[i].timing;
        }
    }
    put_memory(out.code, LOAD_ADDRESS, counter, AT(counter, length));
    return length;
}

static void note_point(const decoded_t *decoded)
{
    *out.store->next_point++ =
        (trace_point_t){*out.code, out.trace, (uintptr_t)decoded->bytes - out.base};
}

static void put_unsupported(const decoded_t *decoded)
{
    put_usual_registers();
    put_exit(EXIT_UNSUPPORTED, (uintptr_t)decoded->bytes);
}

static void put_copy(const decoded_t *decoded)
{
    if (!decoded->is_rip_relative) {
        note_point(decoded);
        put_bytes(out.code, decoded->bytes, decoded->timing.length);
        return;
    }
    int displacement = 0;
    if (out.trace->is_relative) {
        put_memory(out.code, LOAD, out.trace->temporary, STATE(base));
        displacement = (int)(decoded->target - out.base);
    } else {
        put_number(out.code, out.trace->temporary, decoded->target);
    }
    note_point(decoded);
    code_t start = *out.code;
    if (!decode_put_rebased(out.code, decoded, out.trace->temporary, displacement)) {
        *out.code = start;
        put_unsupported(decoded);
    }
}

/* A thread's pause is only counted, since it would take the host as long as the emulated core. */
static void put_pause(void)
{
    int temporary = out.trace->temporary;
    put_memory(out.code, LOAD, temporary, STATE(pauses));
    put_memory(out.code, LOAD_ADDRESS, temporary, AT(temporary, 1));
    put_memory(out.code, STORE, temporary, STATE(pauses));
}

static void put_return_address(const decoded_t *decoded)
{
    int temporary = out.trace->temporary;
    put_address(temporary, end_of(decoded));
    note_point(decoded);
    put_push(out.code, temporary);
    if (!out.trace->is_free) {
        put_memory(out.code, STORE, temporary, STATE(call_site));
    }
}

static void put_indirect(const decoded_t *decoded)
{
    int temporary = out.trace->temporary;
    if (decoded->is_rip_relative) {
        put_address(temporary, decoded->target);
    }
    note_point(decoded);
    if (decoded->flow == FLOW_RETURN) {
        put_pop(out.code, temporary);
        if (decoded->size > 0) {
            put_memory(out.code, LOAD_ADDRESS, RSP, AT(RSP, decoded->size));
        }
    } else if (decoded->target_register != NO_REGISTER) {
        put_move(out.code, temporary, decoded->target_register);
    } else {
        put_memory(out.code, LOAD, temporary,
                   decoded->is_rip_relative ? AT(temporary, 0) : decoded->address);
    }
    put_memory(out.code, STORE, temporary, STATE(target));
    if (decoded->flow == FLOW_INDIRECT_CALL) {
        put_return_address(decoded);
    }
    put_usual_registers();
    if (decoded->flow == FLOW_INDIRECT_CALL || temporary != R10) {
        put_memory(out.code, LOAD, R10, STATE(target));
    }
    PUT(out.code, 0x41, 0x81, 0xe2); /* and r10d */
    put_32(out.code, CODE_POSITIONS - 1);
    int buckets = GUEST_OFFSET(buckets) + (out.trace->is_sampled ? 8 * CODE_POSITIONS : 0);
    put_memory(out.code, JUMP_THROUGH, 4, IN_GUEST(R10, 8, buckets));
}

/* The kernel changes rcx and r11, and takes an argument in r10. A new thread or process goes on
 * natively, and touches nothing of the guest's, which a thread would share. */
static code_t put_system_call(const decoded_t *decoded, bool may_clone)
{
    code_t start = *out.code;
    put_memory(out.code, STORE, R11, STATE(count));
    put_memory(out.code, LOAD, R10, STATE(homes[0]));
    note_point(decoded);
    put_bytes(out.code, decoded->bytes, decoded->timing.length);
    if (may_clone) {
        put_move(out.code, RCX, RAX);
        PUT(out.code, 0xe3, 5); /* jrcxz, over the next jump */
        code_t in_parent = put_jump(out.code, ALWAYS, NULL);
        put_address(RCX, end_of(decoded));
        PUT(out.code, 0xff, 0xe1); /* jmp rcx */
        aim_jump(in_parent, *out.code);
    }
    put_memory(out.code, LOAD, R11, STATE(count));
    put_link(end_of(decoded));
    return start;
}

static void put_string(const decoded_t *decoded)
{
    put_usual_registers();
    trace_exit_t *exit = NULL;
    if (!out.trace->is_free && out.trace->is_stamped) {
        put_move(out.code, R10, RCX);
        put_rotate_right(out.code, RCX, RCX,
                         __builtin_ctz((unsigned)(SHORT_STRING_BYTES / decoded->size)));
        PUT(out.code, 0x67, 0xe3, 0); /* jecxz */
        code_t if_short = *out.code;
        put_move(out.code, RCX, R10);
        exit = put_exit(EXIT_STRING, (uintptr_t)decoded->bytes);
        exit->element_bytes = decoded->size;
        exit->copies = decoded->timing.reads;
        if_short[-1] = (unsigned char)(*out.code - if_short);
        put_move(out.code, RCX, R10);
    }
    for (int turn = 0; turn < (exit != NULL ? 2 : 1); turn++) {
        bool is_sampled = out.trace->is_sampled != (turn == 1);
        if (exit != NULL) {
            exit->go_on[is_sampled] = *out.code;
        }
        note_point(decoded);
        put_bytes(out.code, decoded->bytes, decoded->timing.length);
        put_link(end_of(decoded))->is_sampled = is_sampled;
    }
}

/* For the trace's last instruction, unless that makes it a loop. */
static void put_ending(const decoded_t *decoded)
{
    uintptr_t next = end_of(decoded);
    switch (decoded->flow) {
    case FLOW_COUNT_BRANCH:
        put_bytes(out.code, decoded->bytes, decoded->timing.length - 1U);
        PUT(out.code, 2, 0xeb, 5); /* to the side exit, which is otherwise jumped over */
        put_side_exit(ALWAYS, EXIT_UNLINKED, decoded->target, false);
        break;
    case FLOW_CALL:
        put_return_address(decoded);
        next = decoded->target;
        break;
    case FLOW_JUMP:
        next = decoded->target;
        break;
    case FLOW_INDIRECT_JUMP:
    case FLOW_INDIRECT_CALL:
    case FLOW_RETURN:
        put_indirect(decoded);
        return;
    case FLOW_SYSTEM_CALL: {
        put_usual_registers();
        trace_exit_t *exit = put_exit(EXIT_SYSTEM_CALL, next);
        exit->go_on[0] = put_system_call(decoded, false);
        exit->go_on[1] = put_system_call(decoded, true);
        return;
    }
    case FLOW_QUESTION:
        put_usual_registers();
        put_exit(EXIT_QUESTION, next)->question = decoded->question;
        return;
    case FLOW_STRING:
        put_string(decoded);
        return;
    case FLOW_LEAVE:
        put_usual_registers();
        put_memory(out.code, STORE, R11, STATE(count));
        put_address(R10, next);
        PUT(out.code, 0x41, 0xff, 0xe2); /* jmp r10 */
        return;
    case FLOW_UNSUPPORTED:
        put_unsupported(decoded);
        return;
    default:
        break;
    }
    put_usual_registers();
    put_link(next);
}

/* All but the branch back of a loop. */
static void put_body(int copy)
{
    int left_in_block = 0;
    for (int i = 0; i < out.plan.count; i++, left_in_block--) {
        const decoded_t *decoded = &out.plan.instructions[i];
        if (left_in_block == 0 && !out.trace->is_free) {
            left_in_block = put_count(i);
        }
        if (out.trace->is_sampled && !out.trace->is_free && decoded->timing.has_address) {
            put_effective_address(decoded);
            put_memory(
                out.code, STORE, out.trace->temporary,
                IN_GUEST(out.trace->counter, 8, GUEST_OFFSET(addresses) - 8 * left_in_block));
        } else if (decoded->timing.is_tracked && copy % out.plan.periods[i] == 0) {
            put_stamp(decoded);
        }
        if (decoded->gate == GATE_PAUSE) {
            put_pause();
        } else if (decoded->flow == FLOW_ON || decoded->flow == FLOW_TRAP) {
            put_copy(decoded);
        } else if (decoded->flow == FLOW_BRANCH && !(out.plan.is_loop && i + 1 == out.plan.count)) {
            put_side_exit(decoded->condition, EXIT_UNLINKED, decoded->target, false);
        }
    }
}

static void put_loop(code_t top)
{
    const decoded_t *last = &out.plan.instructions[out.plan.count - 1];
    code_t ends[TRACE_MOST_INSTRUCTIONS];
    const int copies = out.plan.copies;
    for (int copy = 0; copy + 1 < copies; copy++) {
        put_body(copy);
        ends[copy] = put_jump(out.code, last->condition ^ 1, NULL);
    }
    put_body(copies - 1);
    put_jump(out.code, last->condition, top);
    for (int copy = 0; copy + 1 < copies; copy++) {
        aim_jump(ends[copy], *out.code);
    }
    /* The last passes may have reached one more line. */
    for (int i = 0; i < out.plan.count; i++) {
        if (out.plan.periods[i] > 1) {
            put_stamp(&out.plan.instructions[i]);
        }
    }
}

static void start_writing(trace_store_t *store, trace_t *trace, uintptr_t base)
{
    out.store = store;
    out.code = &store->code;
    out.trace = trace;
    out.base = base;
    out.side_count = 0;
}

void trace_translate(trace_store_t *store, trace_t *trace, uintptr_t base)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): branches give only numbers */
    const unsigned char *bytes = (const unsigned char *)(base + trace->address);
    start_writing(store, trace, base);
    trace_plan(&out.plan, trace, bytes);
    store->code += -(uintptr_t)store->code % 16;
    if (trace->entry == NULL) {
        trace->entry = store->code;
    } else {
        put_jump(&(code_t){trace->entry}, ALWAYS, store->code);
    }
    trace->is_outdated = false;
    note_point(&out.plan.instructions[0]);
    put_own_registers();
    code_t top = store->code;
    if (!trace->is_free) {
        put_checks(bytes);
    }
    if (out.plan.is_loop) {
        put_loop(top);
    } else {
        put_body(0);
    }
    put_ending(&out.plan.instructions[out.plan.count - 1]);
    put_side_exits();
}

void trace_add_lookup(trace_store_t *store, trace_t *trace)
{
    const void **bucket =
        &guest->buckets[(trace->is_sampled ? CODE_POSITIONS : 0) + trace->address % CODE_POSITIONS];
    const void *former = *bucket;
    start_writing(store, trace, 0);
    *bucket = store->code;
    code_t if_other_program = NULL;
    if (trace->is_relative && store->has_several_programs) {
        put_memory(out.code, COMPARE_BYTE, 7, STATE(program));
        PUT(out.code, trace->program);
        if_other_program = put_jump(out.code, IF_NOT_EQUAL, NULL);
    }
    put_address(R10, trace->address);
    put_memory(out.code, COMPARE_WITH, R10, STATE(target));
    put_jump(out.code, IF_NOT_EQUAL ^ 1, trace->entry);
    if (if_other_program != NULL) {
        aim_jump(if_other_program, *out.code);
    }
    if (former == guest_missed) {
        put_number(out.code, R10, (uintptr_t)former);
        PUT(out.code, 0x41, 0xff, 0xe2); /* jmp r10 */
    } else {
        put_jump(out.code, ALWAYS, former);
    }
    trace->can_be_looked_up = true;
}

void trace_retire(trace_store_t *store, trace_t *trace)
{
    start_writing(store, trace, 0);
    put_jump(&(code_t){trace->entry}, ALWAYS, store->code);
    put_exit(EXIT_OUTDATED, trace->address);
    trace->is_outdated = true;
}
