#include "runtime/x86_64/decoder.h"

#include "runtime/x86_64/operations.h"

#include <Zydis/Zydis.h>
#include <string.h>
#include <sys/param.h>

#define ARITHMETIC_FLAGS 0x8d5U
#define HALF_CARRY_FLAG 0x10U
#define IS(zydis, name) ((zydis)->instruction.mnemonic == ZYDIS_MNEMONIC_##name)

enum {
    /* The core model's numbers for registers. */
    FIRST_GENERAL = 1,
    FIRST_VECTOR = 17,
    FIRST_MASK = 49,
    FLAGS = 57,
    X87, /* the whole stack, so its instructions make one chain */

    MOST_SCANNED = 400
};

typedef struct zydis {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} zydis_t;

static const ZydisDecoder *decoder(void)
{
    static ZydisDecoder made;
    if (made.stack_width != ZYDIS_STACK_WIDTH_64) {
        ZydisDecoderInit(&made, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    }
    return &made;
}

static bool read_fully(const unsigned char *bytes, zydis_t *zydis)
{
    return ZYAN_SUCCESS(ZydisDecoderDecodeFull(decoder(), bytes, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                               &zydis->instruction, zydis->operands));
}

static int general_register(ZydisRegister reg)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    bool is_general = whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15;
    return is_general ? (int)(whole - ZYDIS_REGISTER_RAX) : NO_REGISTER;
}

/* 0 for one whose value is never waited for. A stack engine keeps rsp. */
static uint8_t model_register(ZydisRegister reg)
{
    switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
        return (uint8_t)(FIRST_VECTOR + ZydisRegisterGetId(reg));
    case ZYDIS_REGCLASS_MASK:
        return (uint8_t)(FIRST_MASK + ZydisRegisterGetId(reg));
    case ZYDIS_REGCLASS_X87:
    case ZYDIS_REGCLASS_MMX:
        return X87;
    default:
        return (uint8_t)(general_register(reg) != RSP ? FIRST_GENERAL + general_register(reg) : 0);
    }
}

static void add_register(uint8_t *list, size_t room, uint8_t number, uint8_t empty)
{
    for (size_t i = 0; i < room && number != 0; i++) {
        if (list[i] == empty || list[i] == number) {
            list[i] = number;
            return;
        }
    }
}

static unsigned bit_of(ZydisRegister reg)
{
    return general_register(reg) != NO_REGISTER ? 1U << general_register(reg) : 0;
}

static void note_register(decoded_t *decoded, const ZydisDecodedOperand *operand)
{
    instruction_t *timing = &decoded->timing;
    ZydisRegister reg = operand->reg.value;
    uint8_t number = model_register(reg);
    decoded->used |= bit_of(reg);
    if ((operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE)) !=
        0) {
        add_register(timing->sources, sizeof timing->sources, number, 0);
    }
    if ((operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) {
        decoded->written |= bit_of(reg);
        add_register(timing->results, sizeof timing->results, number, REGISTER_UNUSED);
    }
    if (number >= FIRST_VECTOR) {
        int bytes = number < FIRST_MASK ? operand->size / 8 : 0;
        timing->vector_bytes = (uint8_t)MAX(timing->vector_bytes, MAX(bytes, 4));
    }
    if (reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_BH && decoded->is_rip_relative) {
        decoded->used |= 0xff00; /* its new base must need no REX prefix */
    }
    if (reg == ZYDIS_REGISTER_GS && (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) {
        decoded->flow = FLOW_UNSUPPORTED;
    }
}

static void note_memory(decoded_t *decoded, const zydis_t *zydis,
                        const ZydisDecodedOperand *operand)
{
    instruction_t *timing = &decoded->timing;
    const ZydisDecodedOperandMem *memory = &operand->mem;
    decoded->used |= bit_of(memory->base) | bit_of(memory->index);
    bool is_access = memory->type != ZYDIS_MEMOP_TYPE_AGEN;
    uint8_t *sources = is_access ? timing->address_sources : timing->sources;
    add_register(sources, 2, model_register(memory->base), 0);
    add_register(sources, 2, model_register(memory->index), 0);
    if (is_access) {
        timing->reads |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
        timing->writes |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
        timing->accesses = 1;
        decoded->flow = memory->segment == ZYDIS_REGISTER_GS ? FLOW_UNSUPPORTED : decoded->flow;
    }
    if ((IS(zydis, PUSH) || IS(zydis, POP)) &&
        zydis->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER) {
        timing->has_address = true;
        decoded->address = AT(RSP, IS(zydis, PUSH) ? -(int)sizeof(uint64_t) : 0);
    } else if (memory->type == ZYDIS_MEMOP_TYPE_VSIB) {
        timing->accesses = (uint8_t)(zydis->instruction.avx.vector_length / MAX(operand->size, 32));
    } else if (operand->visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT) {
        timing->has_address = is_access;
        timing->is_thread_local = memory->segment == ZYDIS_REGISTER_FS;
        decoded->address = (address_t){general_register(memory->base),
                                       general_register(memory->index),
                                       MAX(memory->scale, 1),
                                       (int)memory->disp.value,
                                       memory->segment == ZYDIS_REGISTER_FS ? SEGMENT_FS : 0,
                                       zydis->instruction.address_width == 32};
    }
}

static flow_t flow_of_jump(const zydis_t *zydis, flow_t direct, flow_t indirect)
{
    if (zydis->instruction.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR) {
        return FLOW_UNSUPPORTED;
    }
    return zydis->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE ? direct : indirect;
}

static flow_t flow_of(const zydis_t *zydis)
{
    const ZydisDecodedInstruction *instruction = &zydis->instruction;
    if (IS(zydis, WRGSBASE) || IS(zydis, XBEGIN) || IS(zydis, SYSENTER)) {
        return FLOW_UNSUPPORTED;
    }
    if (IS(zydis, UD2) || IS(zydis, HLT) || IS(zydis, INT3)) {
        return FLOW_TRAP;
    }
    if (IS(zydis, NOP) && instruction->raw.disp.value == GUEST_LEAVE_MARK) {
        return FLOW_LEAVE;
    }
    switch (instruction->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        if (!instruction->raw.imm[0].is_relative) {
            return FLOW_ON; /* xend */
        }
        return instruction->opcode >= 0xe0 ? FLOW_COUNT_BRANCH : FLOW_BRANCH;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return IS(zydis, JMP) ? flow_of_jump(zydis, FLOW_JUMP, FLOW_INDIRECT_JUMP) : FLOW_ON;
    case ZYDIS_CATEGORY_CALL:
        return flow_of_jump(zydis, FLOW_CALL, FLOW_INDIRECT_CALL);
    case ZYDIS_CATEGORY_RET:
        return IS(zydis, RET) ? flow_of_jump(zydis, FLOW_RETURN, FLOW_RETURN) : FLOW_UNSUPPORTED;
    case ZYDIS_CATEGORY_STRINGOP: {
        bool moves = (instruction->opcode | 1) == 0xa5 || (instruction->opcode | 1) == 0xab;
        return moves && (instruction->attributes & ZYDIS_ATTRIB_HAS_REP) != 0 ? FLOW_STRING
                                                                              : FLOW_ON;
    }
    default:
        return IS(zydis, SYSCALL) ? FLOW_SYSTEM_CALL : FLOW_ON;
    }
}

static void note_step(decoded_t *decoded, const zydis_t *zydis)
{
    const ZydisDecodedOperand *operands = zydis->operands;
    if (zydis->instruction.operand_count_visible == 0 ||
        operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER || operands[0].size < 32) {
        return;
    }
    int reg = general_register(operands[0].reg.value);
    if (IS(zydis, INC) || IS(zydis, DEC)) {
        decoded->step = IS(zydis, INC) ? 1 : -1;
    } else if ((IS(zydis, ADD) || IS(zydis, SUB)) &&
               operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        decoded->step = (int)(IS(zydis, ADD) ? operands[1].imm.value.s : -operands[1].imm.value.s);
    } else if (IS(zydis, LEA) && decoded->address.base == reg &&
               decoded->address.index == NO_REGISTER) {
        decoded->step = decoded->address.displacement;
    }
    decoded->stepped = decoded->step != 0 ? reg : NO_REGISTER;
}

/* Such as xor of a register with itself, which waits for nothing. */
static bool is_zeroing(const decoded_t *decoded, const zydis_t *zydis)
{
    int count = zydis->instruction.operand_count_visible;
    const ZydisDecodedOperand *last = &zydis->operands[MAX(count, 2) - 1];
    return count >= 2 && last->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER && last->reg.value == last[-1].reg.value &&
           (strstr(decoded->name, "xor") != NULL || IS(zydis, SUB));
}

static bool is_atomic(const decoded_t *decoded, const zydis_t *zydis)
{
    return (zydis->instruction.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0 ||
           (IS(zydis, XCHG) && decoded->timing.writes);
}

static operation_t operation_of(const decoded_t *decoded, const zydis_t *zydis)
{
    const instruction_t *timing = &decoded->timing;
    switch (decoded->flow) {
    case FLOW_BRANCH:
    case FLOW_COUNT_BRANCH:
        return OP_BRANCH;
    case FLOW_JUMP:
    case FLOW_CALL:
    case FLOW_RETURN:
        return OP_JUMP;
    case FLOW_INDIRECT_JUMP:
    case FLOW_INDIRECT_CALL:
        return OP_INDIRECT_JUMP;
    default:
        break;
    }
    if (is_atomic(decoded, zydis)) {
        return OP_MICROCODE;
    }
    static uint8_t known[ZYDIS_MNEMONIC_MAX_VALUE + 1][2]; /* each is one more, or 0 */
    uint8_t *named = &known[zydis->instruction.mnemonic][timing->vector_bytes > 0];
    if (*named == 0) {
        *named = (uint8_t)(operation_named(decoded->name, timing->vector_bytes > 0) + 1);
    }
    operation_t operation = (operation_t)(*named - 1);
    if (timing->accesses > 0) {
        return IS(zydis, MOVSX) || IS(zydis, MOVSXD) ? OP_MOVE : operation;
    }
    bool changes_file = (timing->sources[0] < FIRST_VECTOR) != (timing->results[0] < FIRST_VECTOR);
    return operation == OP_MOVE && timing->vector_bytes > 0 && changes_file ? OP_CONVERT
                                                                            : operation;
}

static void note_timing(decoded_t *decoded, const zydis_t *zydis)
{
    instruction_t *timing = &decoded->timing;
    const ZydisAccessedFlags *flags = zydis->instruction.cpu_flags;
    if (flags != NULL && (flags->tested & ARITHMETIC_FLAGS) != 0) {
        add_register(timing->sources, sizeof timing->sources, FLAGS, 0);
    }
    if (flags != NULL && ((flags->modified | flags->set_0) & ARITHMETIC_FLAGS) != 0) {
        add_register(timing->results, sizeof timing->results, FLAGS, REGISTER_UNUSED);
    }
    timing->operation = (uint8_t)operation_of(decoded, zydis);
    if (is_zeroing(decoded, zydis)) {
        memset(timing->sources, 0, sizeof timing->sources);
        timing->operation = OP_MOVE;
        timing->vector_bytes = 0;
    }
    const char *name = decoded->name;
    size_t length = strlen(name);
    if (length > 3 && name[length - 2] == 's' && timing->vector_bytes > 8) {
        timing->vector_bytes = 8; /* a scalar operation, whatever else it passes through */
    }
    timing->is_call = decoded->flow == FLOW_CALL || decoded->flow == FLOW_INDIRECT_CALL ||
                      decoded->flow == FLOW_RETURN;
    timing->is_single = name[length - 1] == 's';
    timing->is_prefetch = strncmp(name, "prefetch", strlen("prefetch")) == 0;
    timing->is_streaming = timing->fills_line = timing->writes && strstr(name, "movnt") != NULL;
    if (timing->operation == OP_MOVE && timing->accesses == 0) {
        timing->vector_bytes = 0; /* compilers copy a whole register to move one number */
    }
}

static gate_t gate_of(const decoded_t *decoded, const zydis_t *zydis)
{
    if (IS(zydis, PAUSE)) {
        return GATE_PAUSE;
    }
    return is_atomic(decoded, zydis) || IS(zydis, MFENCE) ? GATE_ATOMIC : GATE_NONE;
}

static question_t question_of(const decoded_t *decoded, const zydis_t *zydis)
{
    question_kind_t kind = IS(zydis, RDTSC)                         ? QUESTION_TICKS
                           : IS(zydis, RDTSCP)                      ? QUESTION_TICKS_AND_CORE
                           : IS(zydis, RDPID)                       ? QUESTION_CORE
                           : IS(zydis, RDRAND) || IS(zydis, RDSEED) ? QUESTION_RANDOM
                           : IS(zydis, CPUID)                       ? QUESTION_IDENTITY
                                                                    : QUESTION_NONE;
    return (question_t){(uint8_t)kind, decoded->timing.length, (uint8_t)decoded->target_register,
                        (uint8_t)decoded->size};
}

decoded_t decode(const unsigned char *bytes)
{
    zydis_t zydis;
    decoded_t decoded = {.bytes = bytes,
                         .name = "an unknown instruction",
                         .flow = FLOW_UNSUPPORTED,
                         .timing = {.results = {REGISTER_UNUSED, REGISTER_UNUSED},
                                    .length = 1,
                                    .position = (uint16_t)((uintptr_t)bytes % CODE_POSITIONS)},
                         .target_register = NO_REGISTER,
                         .stepped = NO_REGISTER};
    if (!read_fully(bytes, &zydis)) {
        return decoded;
    }
    const ZydisDecodedInstruction *instruction = &zydis.instruction;
    uintptr_t end = (uintptr_t)bytes + instruction->length;
    decoded.name = ZydisMnemonicGetString(instruction->mnemonic);
    decoded.flow = flow_of(&zydis);
    decoded.timing.length = instruction->length;
    decoded.condition = instruction->opcode & 0xf;
    decoded.is_comparison = IS(&zydis, CMP) || IS(&zydis, TEST);
    decoded.size = decoded.flow == FLOW_RETURN ? (int)instruction->raw.imm[0].value.u
                                               : instruction->operand_width / 8;
    if (instruction->raw.imm[0].is_relative) {
        decoded.target = end + instruction->raw.imm[0].value.u;
    } else if ((instruction->attributes & ZYDIS_ATTRIB_IS_RELATIVE) != 0 && !IS(&zydis, NOP)) {
        decoded.is_rip_relative = true;
        decoded.target = end + (uintptr_t)instruction->raw.disp.value;
    }
    for (int i = 0; i < instruction->operand_count && !IS(&zydis, NOP); i++) {
        if (zydis.operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER) {
            note_register(&decoded, &zydis.operands[i]);
        } else if (zydis.operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY) {
            note_memory(&decoded, &zydis, &zydis.operands[i]);
        }
    }
    if (zydis.operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER) {
        decoded.target_register = general_register(zydis.operands[0].reg.value);
    }
    note_step(&decoded, &zydis);
    note_timing(&decoded, &zydis);
    decoded.gate = gate_of(&decoded, &zydis);
    decoded.question = question_of(&decoded, &zydis);
    return decoded;
}

/* Only the ModRM byte and the base's extension bit change. Where the prefix has no room for that
 * bit, it is replaced by one that has. */
bool decode_put_rebased(code_t *code, const decoded_t *decoded, int base, int displacement)
{
    zydis_t zydis;
    read_fully(decoded->bytes, &zydis);
    const ZydisDecodedInstruction *instruction = &zydis.instruction;
    const unsigned char *bytes = decoded->bytes;
    size_t modrm = instruction->raw.modrm.offset;
    size_t prefixes = instruction->raw.prefix_count;
    unsigned char extension = base >= R8;
    code_t start = *code;
    if (instruction->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY) {
        bool has_rex = (instruction->attributes & ZYDIS_ATTRIB_HAS_REX) != 0;
        put_bytes(code, bytes, prefixes - has_rex);
        if (has_rex || extension) {
            PUT(code, (unsigned char)((has_rex ? bytes[prefixes - 1] & 0xfc : 0x40) | extension));
        }
        put_bytes(code, bytes + prefixes, modrm - prefixes);
    } else {
        put_bytes(code, bytes, prefixes);
        const unsigned char *escape = bytes + prefixes;
        if (escape[0] == 0xc5) {
            PUT(code, 0xc4, (unsigned char)((escape[1] & 0x80) | 1), escape[1] & 0x7f);
        } else {
            put_bytes(code, escape, 2);
        }
        put_bytes(code, escape + 2, modrm - prefixes - 2);
        start[prefixes + 1] =
            (unsigned char)((start[prefixes + 1] & 0x9f) | 0x40 | !extension << 5);
    }
    PUT(code, (unsigned char)(0x80 | (bytes[modrm] & 0x38) | base % 8));
    if (base % 8 == RSP) {
        PUT(code, 0x24);
    }
    put_32(code, (uint32_t)displacement);
    put_bytes(code, bytes + modrm + 5, instruction->length - modrm - 5);
    return *code - start <= ZYDIS_MAX_INSTRUCTION_LENGTH && instruction->address_width == 64;
}

/* Follows every path. Compilers keep no flags over a call, a return or an indirect jump. */
static bool sets_before_reading(const unsigned char *bytes, const unsigned char *start,
                                unsigned unset, int *budget)
{
    ZydisDecodedInstruction instruction;
    while (unset != 0) {
        if (--*budget < 0 ||
            !ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
                decoder(), NULL, bytes, ZYDIS_MAX_INSTRUCTION_LENGTH, &instruction))) {
            return false;
        }
        const ZydisAccessedFlags *flags = instruction.cpu_flags;
        ZydisInstructionCategory category = instruction.meta.category;
        if (category == ZYDIS_CATEGORY_SYSCALL || (flags != NULL && (flags->tested & unset) != 0)) {
            return false;
        }
        /* A shift by nothing leaves the flags as they are. */
        if (flags != NULL && category != ZYDIS_CATEGORY_SHIFT &&
            category != ZYDIS_CATEGORY_ROTATE) {
            unset &= ~(flags->modified | flags->set_0 | flags->set_1 |
                       (flags->undefined & HALF_CARRY_FLAG));
        }
        bytes += instruction.length;
        const unsigned char *target = bytes + instruction.raw.imm[0].value.s;
        bool is_direct = instruction.raw.imm[0].is_relative;
        if (category == ZYDIS_CATEGORY_CALL || category == ZYDIS_CATEGORY_RET ||
            instruction.mnemonic == ZYDIS_MNEMONIC_UD2) {
            return true;
        }
        if (is_direct && target != start && !sets_before_reading(target, start, unset, budget)) {
            return false;
        }
        if (instruction.mnemonic == ZYDIS_MNEMONIC_JMP) {
            return true;
        }
    }
    return true;
}

bool decode_flags_are_dead(const unsigned char *bytes)
{
    int budget = MOST_SCANNED;
    return sets_before_reading(bytes, bytes, ARITHMETIC_FLAGS, &budget);
}
