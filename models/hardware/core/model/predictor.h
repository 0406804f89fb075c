/* A branch predictor, after TAGE (Seznec and Michaud, JILP 8, 2006). It starts zeroed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PREDICTOR_TABLES = 3,
    PREDICTOR_ENTRIES = 1024
};

typedef struct predictor {
    int8_t biases[PREDICTOR_ENTRIES];
    struct {
        uint8_t tag;
        int8_t counter;
    } tables[PREDICTOR_TABLES][PREDICTOR_ENTRIES];
    uint16_t targets[2][PREDICTOR_ENTRIES / 4];
    uint64_t history;
} predictor_t;

/* Each returns whether it would have been right, and learns. */
bool predictor_try_branch(predictor_t *predictor, unsigned position, bool is_taken);
bool predictor_try_target(predictor_t *predictor, unsigned position, unsigned target);
