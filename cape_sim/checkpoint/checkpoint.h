/* The checkpoint that all three models build: TICKPT's, after Tran, Renault, Do and Ha (2018).
 *
 *   header  12 bytes
 *   S       address (4), length (4) and data of each run of changed words, by ascending address
 *   L       address (4), description (4) and value of each reduction variable; see reduction.h
 *
 * An address counts words of the image, which is all shared memory laid end to end. A run holds
 * each new word XOR the old one. That costs no more than the new word would, and tells which of its
 * bytes were written, so two nodes can write neighbouring bytes. Changes that follow one another
 * then add up by XOR, in any order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t word_t;

enum {
    WORD_BYTES = sizeof(word_t),
    PAGE_WORDS = 1024,
    PAGE_BYTES = PAGE_WORDS * WORD_BYTES,
    RUN_HEAD_WORDS = 2
};

#define IMAGE_MOST_BYTES ((size_t)WORD_BYTES << 32)
#define CHECKPOINT_MOST_RELEASES 0x3fffffffU
#define CHECKPOINT_MOST_BYTES ((size_t)UINT32_MAX)

typedef enum meeting {
    AT_BARRIER = 1,
    AT_END = 2 /* of the parallel region */
} meeting_t;

typedef struct checkpoint_header {
    uint32_t stamp; /* the highest thread in it; where writes conflict, the higher stamp wins */
    /* In place of the paper's program counter: where its threads wait, and how often they have
     * given changes to the home node since the last join. */
    unsigned meetings : 2;
    unsigned releases : 30;
    uint32_t runs_end; /* the offset of L */
} checkpoint_header_t;

typedef struct run {
    size_t address, words;
    const word_t *changes;
} run_t;

/* Moves the run's words up to the end of their page into `part`. False once none is left. */
bool run_take_page(run_t *run, run_t *part);

void run_apply(run_t run, word_t *words);

typedef struct run_reader {
    const word_t *at, *end;
} run_reader_t;

run_reader_t runs_read(const checkpoint_header_t *checkpoint);
bool runs_next(run_reader_t *reader, run_t *run);

/* Writes in memory that the caller has made large enough. */
typedef struct run_writer {
    checkpoint_header_t *header;
    word_t *last_run; /* NULL before the first */
    word_t *at;
    size_t end_address; /* of the last run */
} run_writer_t;

run_writer_t runs_write(void *memory, checkpoint_header_t header);

/* With `may_join`, words that touch the last run lengthen it. */
void runs_add(run_writer_t *writer, run_t run, bool may_join);

/* Adds the words that differ. A NULL `old` is all zero. */
void runs_add_difference(run_writer_t *writer, size_t address, const word_t *old, const word_t *new,
                         size_t words);

/* Room for the difference of that many bytes, at worst every other word. */
size_t runs_most_bytes(size_t compared_bytes);

/* Returns the size so far, which is where L goes. */
size_t runs_finish(run_writer_t *writer);

/* Of two nodes' changes to one word, made at the same time. */
bool words_conflict(word_t one, word_t other);
size_t words_first_conflict(word_t one, word_t other); /* which byte */
word_t words_merge(word_t earlier, word_t later);
