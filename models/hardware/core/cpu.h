/* Turns the work that a rank's own code does into emulated time. */
#pragma once

#include "models/hardware/core/compute.h"

/* `declared_only` is for built-in programs, whose own code is neither counted nor timed. */
void cpu_init(const params_t *params, bool declared_only);

/* Control passes from the program to Orrery, which charges it for its work since it last had
 * control. Returns whether the program had it, for cpu_resume(). */
bool cpu_pause(void);
void cpu_resume(bool program_has_control);

/* False inside Orrery, and on any thread that the program has started. */
bool cpu_program_has_control(void);
bool cpu_is_rank_thread(void);

/* Ends the run unless that call of a library comes from a running rank's first thread. */
void cpu_check_caller(const char *call, const char *library);

typedef struct cpu_copies {
    const void *later_copies; /* its second rank's, and the others' after it */
    size_t copy_bytes;
    char *const *thread_pointers; /* with which its ranks run; NULL for the host thread's */
} cpu_copies_t;

typedef struct cpu_program {
    const cpu_copies_t *copies;              /* for each of the job's programs; they are kept */
    bool (*is_private)(const void *address); /* whether it is in any rank's copy */
    const char *(*describe)(const void *address);
} cpu_program_t;

/* A user's programs have been loaded, and none of their code has run. Either all have thread
 * pointers, or none has. */
void cpu_load_program(const cpu_program_t *program);

/* That memory is the running rank's, and the system has yet to supply its pages. */
void cpu_expect_page_faults(const void *start, size_t bytes);

/* Call before the program loads if it may call cpu_watch_memory(), whose turns are counted. */
void cpu_keep_counter(void);

/* From now on others write the calling rank's memory. So its code starts only once the global
 * clock has caught up, and it runs in short turns, which lets a spin on a flag end. Built-in
 * programs do not spin, and are spared that. */
void cpu_watch_memory(void);

/* The same while the calling rank has any window; it needs no cpu_keep_counter(). When the rank is
 * found spinning, `serve` handles what has come for it, with `wait` once there is something. */
void cpu_watch_window(bool is_shared, void (*serve)(bool wait));
void cpu_unwatch_window(bool is_shared);

/* For the program's sched_yield(), which with a window is a round of a spin. False without one. */
bool cpu_yield(void);

/* That rank's window has been written, which may end a spin. */
void cpu_note_write(int rank);

/* From now on that rank calls the function each time that its own code has stopped and been charged
 * for: at a call of a library, and at the end of a turn. */
void cpu_call_after_code(int rank, void (*function)(void));

/* The rank's clock, for the program. A loop that does nothing but read it moves it on. */
double cpu_read_clock(void);
