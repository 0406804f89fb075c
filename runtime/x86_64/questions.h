/* The instructions that ask the processor about itself, and would show the host. */
#pragma once

#include <stdint.h>

typedef enum question_kind {
    QUESTION_NONE,
    QUESTION_TICKS,          /* rdtsc */
    QUESTION_TICKS_AND_CORE, /* rdtscp */
    QUESTION_CORE,           /* rdpid */
    QUESTION_RANDOM,         /* rdrand and rdseed */
    QUESTION_IDENTITY        /* cpuid */
} question_kind_t;

typedef struct question {
    uint8_t kind, length;
    uint8_t result, bytes; /* its register, if it names one, and how much of that it sets */
} question_t;

typedef struct answers {
    uint64_t ticks, random; /* each is needed only by the questions of that name */
    int core, domain, socket, cores_per_socket;
} answers_t;

/* Of the kind QUESTION_NONE unless rdtsc or rdtscp is there. Those can be made to trap. */
question_t question_that_trapped(const unsigned char *bytes);

/* The registers are as registers.h has them. */
void question_answer(question_t question, const answers_t *answers, uint64_t *registers);
