#include "models/hardware/core/model/predictor.h"

static const unsigned history_lengths[PREDICTOR_TABLES] = {6, 20, 64};

static uint64_t hash(const predictor_t *predictor, unsigned position, unsigned length)
{
    uint64_t recent = predictor->history << (64 - length) >> (64 - length);
    return (recent * 0xd6e8feb86659fd93U + position + 1) * 0x9e3779b97f4a7c15U >> 40;
}

/* A counter predicts "taken" unless it is negative. */
static void train(int8_t *counter, bool is_taken)
{
    if (is_taken ? *counter < 3 : *counter > -4) {
        *counter = (int8_t)(*counter + (is_taken ? 1 : -1));
    }
}

bool predictor_try_branch(predictor_t *predictor, unsigned position, bool is_taken)
{
    int8_t *counter = &predictor->biases[(position ^ position >> 10) % PREDICTOR_ENTRIES];
    uint64_t hashes[PREDICTOR_TABLES];
    int longer = 0; /* the table after the one that predicts */
    for (int table = 0; table < PREDICTOR_TABLES; table++) {
        hashes[table] = hash(predictor, position, history_lengths[table]);
        __typeof__(**predictor->tables) *entry =
            &predictor->tables[table][hashes[table] % PREDICTOR_ENTRIES];
        if (entry->tag == (uint8_t)(hashes[table] >> 16 | 1)) {
            counter = &entry->counter;
            longer = table + 1;
        }
    }
    bool is_right = (*counter >= 0) == is_taken;
    train(counter, is_taken);
    if (!is_right && longer < PREDICTOR_TABLES) {
        __typeof__(**predictor->tables) *entry =
            &predictor->tables[longer][hashes[longer] % PREDICTOR_ENTRIES];
        entry->tag = (uint8_t)(hashes[longer] >> 16 | 1);
        entry->counter = is_taken ? 0 : -1;
    }
    predictor->history = predictor->history << 1 | is_taken;
    return is_right;
}

/* It expects the target that followed the same history. A history that is new has the last one. */
bool predictor_try_target(predictor_t *predictor, unsigned position, unsigned target)
{
    uint64_t hashed = hash(predictor, position, history_lengths[1]);
    uint16_t tagged = (uint16_t)(target | (hashed >> 16 | 1) << 12);
    uint16_t *last = &predictor->targets[0][(position ^ position >> 8) % (PREDICTOR_ENTRIES / 4)];
    uint16_t *after_history = &predictor->targets[1][hashed % (PREDICTOR_ENTRIES / 4)];
    bool is_known = *after_history >> 12 == tagged >> 12;
    bool is_right = is_known ? *after_history == tagged : *last == target;
    *last = (uint16_t)target;
    if (!is_right) {
        *after_history = tagged;
    }
    predictor->history = predictor->history << 3 ^ (target * 0x9e3779b1U >> 29);
    return is_right;
}
