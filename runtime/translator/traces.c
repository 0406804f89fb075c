/* All translations, by their address in the program. */
#include "runtime/translator/internal.h"
#include "runtime/translator/measured.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CODE_BYTES = 256 << 20,
    BUCKET_BITS = 17,

    /* Bytes of code for each record, with which all run out at about the same time. */
    CODE_PER_TRACE = 256,
    CODE_PER_EXIT = 64,
    CODE_PER_INSTRUCTION = 24
};

typedef struct memory {
    unsigned char code[CODE_BYTES];
    trace_t *buckets[1 << BUCKET_BITS];
    trace_t traces[CODE_BYTES / CODE_PER_TRACE];
    trace_exit_t exits[CODE_BYTES / CODE_PER_EXIT];
    trace_point_t points[CODE_BYTES / CODE_PER_INSTRUCTION];
    instruction_t instructions[CODE_BYTES / CODE_PER_INSTRUCTION];
} memory_t;

#define IS_NEARLY_FULL(array, next) ((char *)(&(array) + 1) - (char *)(next) < MARGIN_BYTES)
#define MARGIN_BYTES (4L * TRACE_MOST_CODE_BYTES)

trace_store_t trace_store;

static memory_t *memory;
static trace_t *next_trace;
static double seconds_translating;

typedef struct copies {
    uintptr_t first;
    size_t bytes, count;
    bool are_shared;
} copies_t;

static copies_t programs[UINT8_MAX + 1];

void traces_init(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): past any replacement of mmap() */
    memory = (memory_t *)syscall(SYS_mmap, NULL, sizeof *memory, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED ||
        mprotect(memory->code, CODE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        translator_host.fail("cannot reserve 1 GiB for the program's translated code; raise "
                             "'ulimit -v' and -d, or set cpu.model to measured or none");
    }
    madvise(memory, sizeof *memory, MADV_NOHUGEPAGE);
    next_trace = memory->traces;
    trace_store = (trace_store_t){memory->code,         memory->exits,  memory->exits + 1,
                                  memory->points,       memory->points, memory->instructions,
                                  memory->instructions, false,          false};
}

void translator_share_copies(int program, const void *first, size_t bytes, int count)
{
    programs[program] = (copies_t){(uintptr_t)first, bytes, (size_t)count, bytes < INT32_MAX};
    trace_store.has_several_programs |= program > 0;
}

uint64_t traces_base_of(int copy)
{
    const copies_t *copies = &programs[guest->state.program];
    bool is_later = copy > 0 && (size_t)copy <= copies->count;
    return is_later ? copies->first + (size_t)(copy - 1) * copies->bytes : NO_BASE;
}

/* Only measured time has the time of translating taken off. */
static double host_seconds(void)
{
    return translator_host.is_timed ? 0 : measured_cpu_time();
}

double translator_seconds(void)
{
    return seconds_translating;
}

static void check_room(void)
{
    if (IS_NEARLY_FULL(memory->code, trace_store.code) ||
        IS_NEARLY_FULL(memory->traces, next_trace) ||
        IS_NEARLY_FULL(memory->exits, trace_store.next_exit) ||
        IS_NEARLY_FULL(memory->points, trace_store.next_point) ||
        IS_NEARLY_FULL(memory->instructions, trace_store.next_instruction)) {
        translator_host.fail("the program has run or rewritten more code than can be translated; "
                             "set cpu.model to measured or none");
    }
}

static bool translate(trace_t *trace, uintptr_t address)
{
    double start = host_seconds();
    const code_region_t *region = code_map_find(
        trace->is_relative ? programs[trace->program].first + trace->address : address);
    if (region != NULL) {
        check_room();
        trace->is_free = region->is_free;
        trace->is_volatile = region->is_volatile;
        trace->is_stamped = translator_host.is_timed;
        trace->has_gates = trace_store.has_gates && !region->is_free;
        trace->has_questions = translator_host.stop != NULL && !region->is_free;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): branches give only numbers */
        const void *code = (const void *)address;
        trace->is_private = translator_host.is_private != NULL && translator_host.is_private(code);
        trace_translate(&trace_store, trace, address - trace->address);
    }
    seconds_translating += host_seconds() - start;
    return region != NULL;
}

trace_t *traces_find(uintptr_t address, bool is_sampled)
{
    const copies_t *copies = &programs[guest->state.program];
    bool is_relative = copies->are_shared && address - guest->state.base < copies->bytes;
    uint8_t program = is_relative ? guest->state.program : 0;
    uintptr_t key = is_relative ? address - guest->state.base : address;
    trace_t **bucket = &memory->buckets[key * 0x9e3779b97f4a7c15U >> (64 - BUCKET_BITS)];
    trace_t *trace = *bucket;
    while (trace != NULL && (trace->address != key || trace->is_relative != is_relative ||
                             trace->program != program || trace->is_sampled != is_sampled)) {
        trace = trace->next;
    }
    if (trace == NULL) {
        trace = next_trace++;
        *trace = (trace_t){.address = key,
                           .is_relative = is_relative,
                           .program = program,
                           .is_sampled = is_sampled,
                           .is_outdated = true,
                           .next = *bucket};
        *bucket = trace;
    }
    return !trace->is_outdated || translate(trace, address) ? trace : NULL;
}

/* Once a rank has changed its own copy's code, each gets translations of its own. */
void traces_drop(uintptr_t start, uintptr_t end)
{
    copies_t *copies = &programs[guest->state.program];
    size_t distance = start - copies->first;
    uintptr_t in_first = copies->first + (copies->are_shared ? distance % copies->bytes : 0);
    bool ends_sharing = copies->are_shared && distance < copies->count * copies->bytes &&
                        code_map_drop(in_first, in_first + (end - start));
    if (!code_map_drop(start, end) && !ends_sharing) {
        return;
    }
    copies->are_shared = copies->are_shared && !ends_sharing;
    for (trace_t *trace = memory->traces; trace < next_trace; trace++) {
        bool is_there = trace->address < end && start < trace->address + trace->bytes;
        if (!trace->is_outdated &&
            (trace->is_relative ? ends_sharing && trace->program == guest->state.program
                                : is_there)) {
            check_room();
            trace_retire(&trace_store, trace);
        }
    }
}

void translator_add_gates(void)
{
    for (trace_t *trace = memory->traces; !trace_store.has_gates && trace < next_trace; trace++) {
        if (!trace->is_outdated && trace->hides_gates) {
            check_room();
            trace_retire(&trace_store, trace);
        }
    }
    trace_store.has_gates = true;
}

const trace_point_t *traces_point_at(uintptr_t code)
{
    if (memory == NULL || code - (uintptr_t)memory->code >= CODE_BYTES) {
        return NULL;
    }
    const trace_point_t *point = trace_store.points;
    for (size_t count = (size_t)(trace_store.next_point - point); count > 1; count -= count / 2) {
        point += (uintptr_t)point[count / 2].code <= code ? count / 2 : 0;
    }
    return point;
}
