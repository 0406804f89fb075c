/* What translated code keeps beside the program's own state.
 *
 * Between traces r11 counts instructions, r10 is free, and the program's own values of both are in
 * their homes. The gs segment starts at the lines' stamps, and a guest_area_t lies just below. */
#pragma once

#include "models/hardware/core/model/instruction.h"

#include <stddef.h>

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    GENERAL_REGISTERS = 16,
    NO_REGISTER = -1
};

/* Once a rank has threads, a trace starts at each instruction of these kinds. */
typedef enum gate {
    GATE_NONE,
    GATE_PAUSE,
    GATE_ATOMIC, /* a fence too */
    GATE_KINDS
} gate_t;

typedef struct guest_state {
    uint64_t count, limit; /* a trace that starts at the limit or beyond leaves to the dispatcher */
    uint64_t private_limit;           /* in its place, for code in which a turn can end */
    uint64_t gate_limits[GATE_KINDS]; /* and besides it, for a trace that starts with a gate */
    uint64_t pauses;                  /* that have passed their gate */
    uint64_t first_count;             /* of the slice under way */
    uint64_t target;                  /* in the program */
    const void *next;                 /* where the dispatcher goes on */
    uint64_t exit;         /* by which a trace left, as its number; 0 to look up `target` */
    uint64_t first_bucket; /* CODE_POSITIONS while a sample is being recorded, and else 0 */
    uint64_t homes[2], spills[2], saved_rax;
    uint64_t base;      /* of the running rank's copy of the program */
    uint64_t call_site; /* the return address of the program's last call */
    uint8_t program;    /* the number of the running rank's */
    bool is_void;       /* the slice has been charged, and only runs on to the next trace */
} guest_state_t;

typedef struct guest_area {
    uint64_t addresses[SAMPLE_MOST_LENGTH];
    uint32_t blocks[SAMPLE_MOST_LENGTH];
    /* By the position of an indirect branch's target: code that tries the traces there in turn. */
    const void *buckets[2 * CODE_POSITIONS];
    guest_state_t state;
    const void *dispatch;
    void *own_stack;           /* the dispatcher's */
    uint64_t deferred_signals; /* those that came while it ran, as bits */
} guest_area_t;

#define GUEST_OFFSET(member) ((int)offsetof(guest_area_t, member) - (int)sizeof(guest_area_t))

/* guest_dispatch leaves the red zone be, and saves the vector registers below the others. */
enum {
    RED_ZONE_BYTES = 128,
    VECTOR_SAVE_BYTES = 2752,
    VECTOR_SAVE_ALIGNMENT = 64
};

extern guest_area_t *guest;

/* Maps the area and the stamps, for the calling thread. Returns NULL, or what the host lacks. */
const char *guest_init(void);

/* The bytes of address space that the host allows; SIZE_MAX if it sets no limit. */
size_t guest_address_space(void);

/* Returns to its caller in translation. */
void guest_enter(void);

/* In translated code, goes on natively from here. Otherwise it does nothing. */
#define GUEST_LEAVE_MARK 0x5952524f
#define guest_leave()                                                                              \
    __asm__ volatile("nopl %c0(%%rax)" : : "i"(GUEST_LEAVE_MARK) : "r10", "r11", "cc", "memory")

/* Where a trace leaves to, and where a look-up ends that has found none. */
extern const char guest_dispatch[], guest_missed[];

bool guest_is_on_own_stack(uintptr_t stack_pointer);
bool guest_is_routine(uintptr_t instruction_pointer);

/* guest_dispatch saves the program's registers and flags, and calls the first of these on its own
 * stack. If that returns true, or a signal has been deferred, it calls the second on the program's
 * stack, and then the first again. */
bool translator_dispatch(uint64_t *registers);
void translator_interrupt(bool stops, uint64_t *registers);
