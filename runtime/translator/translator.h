/* Runs a program's machine code through translations that count and sample it.
 *
 * One host thread uses it. Code runs in translation from guest_enter() to guest_leave(), between
 * which meter.h follows it. It may interrupt the program anywhere, malloc() included, so it
 * allocates nothing from the C library. */
#pragma once

#include "runtime/x86_64/guest.h"

#include <ucontext.h>

typedef struct translator_host {
    void (*fail)(const char *message); /* does not return */
    bool is_timed;                     /* if not, code is only counted, so that turns end */
    /* These may be NULL. The first stops the meter, lets others run, and starts it again. That is
     * done only in code that is private to a rank, which holds no lock that others need. */
    void (*end_turn)(bool is_spinning);
    bool (*is_private)(const void *address);
    const char *(*describe)(const void *address);
} translator_host_t;

void translator_init(const translator_host_t *host);

/* Copies 1 and up of the program with that number, which is below 256, lie side by side from there,
 * and can share translations. */
void translator_share_copies(int program, const void *first, size_t bytes, int count);

/* For a signal that will end the process: makes the context the program's own. */
void translator_show_program(ucontext_t *context);

/* The host's seconds that have gone into making translations. */
double translator_seconds(void);
