#include "cape_sim/checkpoint/records.h"

#include "cape_sim/checkpoint/combine.h"

#include <string.h>

enum {
    HEAD_WORDS = 18,
    /* Addresses are sent with this added, which tells them from markers. */
    FIRST_ADDRESS = 8
};

typedef enum marker {
    MARKER_NONE,
    MARKER_WORD = 2,
    MARKER_RUN = 3,
    MARKER_PAGE = 5
} marker_t;

/* Returns the words that the records take. Without `words` it only counts them. */
static size_t write_records(const checkpoint_header_t *checkpoint, word_t *words)
{
    size_t count = 0;
    marker_t last = MARKER_NONE;
    run_reader_t reader = runs_read(checkpoint);
    for (run_t run; runs_next(&reader, &run);) {
        for (run_t part; run_take_page(&run, &part);) {
            marker_t marker = part.words == 1            ? MARKER_WORD
                              : part.words == PAGE_WORDS ? MARKER_PAGE
                                                         : MARKER_RUN;
            word_t head[] = {marker, (word_t)(part.address + FIRST_ADDRESS),
                             (word_t)(part.words * WORD_BYTES)};
            size_t first = marker == last;
            size_t head_words = (marker == MARKER_RUN ? 3 : 2) - first;
            if (words != NULL) {
                memcpy(words + count, head + first, head_words * WORD_BYTES);
                memcpy(words + count + head_words, part.changes, part.words * WORD_BYTES);
            }
            count += head_words + part.words;
            last = marker;
        }
    }
    return count;
}

GBytes *records_encode(GBytes *checkpoint)
{
    const checkpoint_header_t *header = checkpoint_of(checkpoint);
    size_t reduction_bytes = g_bytes_get_size(checkpoint) - header->runs_end;
    size_t records_end = (HEAD_WORDS + write_records(header, NULL)) * WORD_BYTES;
    word_t *words = checkpoint_allocate(records_end + reduction_bytes);
    checkpoint_header_t head = *header;
    head.runs_end = (uint32_t)records_end;
    memset(words, 0, HEAD_WORDS * sizeof *words);
    memcpy(words, &head, sizeof head);
    write_records(header, words + HEAD_WORDS);
    memcpy((char *)words + records_end, (const char *)header + header->runs_end, reduction_bytes);
    return g_bytes_new_take(words, records_end + reduction_bytes);
}

GBytes *records_decode(GBytes *records)
{
    size_t size = 0;
    const word_t *words = g_bytes_get_data(records, &size);
    const checkpoint_header_t *head = checkpoint_of(records);
    const word_t *end = words + head->runs_end / WORD_BYTES;
    /* A word's record grows most, by half. */
    run_writer_t writer = runs_write(checkpoint_allocate(size + size / 2), *head);
    marker_t marker = MARKER_NONE;
    for (const word_t *at = words + HEAD_WORDS; at < end;) {
        marker = *at < FIRST_ADDRESS ? (marker_t)*at++ : marker;
        run_t run = {.address = *at++ - FIRST_ADDRESS};
        run.words = marker == MARKER_WORD   ? 1
                    : marker == MARKER_PAGE ? PAGE_WORDS
                                            : *at++ / WORD_BYTES;
        run.changes = at;
        runs_add(&writer, run, true);
        at += run.words;
    }
    size_t bytes = runs_finish(&writer);
    memcpy((char *)writer.header + bytes, end, size - head->runs_end);
    return g_bytes_new_take(writer.header, bytes + size - head->runs_end);
}
