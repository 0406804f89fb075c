/* Counts the first uses of pages that the kernel has yet to supply, from their lines' stamps. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_NEW_RANGES = 96
};

/* It starts zeroed. */
typedef struct page_faults {
    int count;
    uint64_t uncollected;
    struct new_range {
        uint64_t start, end;
        uint64_t used; /* pages of it, when they were last counted */
        uint64_t counted_at, patience;
        uint64_t glimpse, glimpsed_at; /* a count of only a few of them */
    } ranges[MOST_NEW_RANGES];
} page_faults_t;

/* The range has been unmapped; has been mapped anew or has lost its content; can be written. */
void page_faults_forget(page_faults_t *faults, uint64_t start, uint64_t end);
void page_faults_clear(page_faults_t *faults, uint64_t start, uint64_t end);
void page_faults_watch(page_faults_t *faults, uint64_t start, uint64_t end);

/* Since the last call. `now` is the thread's count of instructions. Faults are found late, and less
 * so if that `is_urgent`, as it is when the program may be about to read its clock. */
uint64_t page_faults_collect(page_faults_t *faults, uint64_t now, bool is_urgent);
