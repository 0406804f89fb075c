#include "cape_sim/checkpoint/combine.h"

#include "cape_sim/checkpoint/reduction.h"

#include <sys/mman.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

void *checkpoint_allocate(size_t bytes)
{
    char *buffer = g_malloc(bytes);
    if (bytes >= 2 * HUGE_PAGE_BYTES) {
        madvise(buffer - (uintptr_t)buffer % PAGE_BYTES, bytes, MADV_HUGEPAGE);
    }
    return buffer;
}

GPtrArray *checkpoint_list(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

GBytes *checkpoint_empty(checkpoint_header_t header)
{
    header.runs_end = sizeof header;
    return g_bytes_new(&header, sizeof header);
}

bool checkpoint_has_runs(GBytes *checkpoint)
{
    return checkpoint_of(checkpoint)->runs_end > sizeof(checkpoint_header_t);
}

typedef word_t (*word_rule_t)(word_t earlier, word_t later);

/* What it overlaps is the end of the last run written, which came from the other side. */
static void add_run(run_writer_t *writer, run_t run, bool is_later, word_rule_t rule)
{
    size_t behind = writer->end_address > run.address ? writer->end_address - run.address : 0;
    size_t shared = MIN(behind, run.words);
    word_t *words = writer->at - behind;
    for (size_t i = 0; i < shared; i++) {
        words[i] = is_later ? rule(words[i], run.changes[i]) : rule(run.changes[i], words[i]);
    }
    if (shared < run.words) {
        runs_add(writer, (run_t){run.address + shared, run.words - shared, run.changes + shared},
                 shared > 0);
    }
}

static size_t combine_runs(run_writer_t writer, GBytes *earlier, GBytes *later, word_rule_t rule)
{
    run_reader_t readers[] = {runs_read(checkpoint_of(earlier)), runs_read(checkpoint_of(later))};
    run_t runs[2];
    bool has[] = {runs_next(&readers[0], &runs[0]), runs_next(&readers[1], &runs[1])};
    while (has[0] || has[1]) {
        int side = !has[0] || (has[1] && runs[1].address < runs[0].address);
        add_run(&writer, runs[side], side == 1, rule);
        has[side] = runs_next(&readers[side], &runs[side]);
    }
    return runs_finish(&writer);
}

static size_t combine_reductions(char *memory, GBytes *earlier, GBytes *later)
{
    reduction_reader_t readers[] = {
        reductions_read(checkpoint_of(earlier), g_bytes_get_size(earlier)),
        reductions_read(checkpoint_of(later), g_bytes_get_size(later))};
    reduction_t shares[2];
    bool has[] = {reductions_next(&readers[0], &shares[0]),
                  reductions_next(&readers[1], &shares[1])};
    size_t bytes = 0;
    while (has[0] || has[1]) {
        int order = !has[0] ? 1 : !has[1] ? -1 : reduction_compare(&shares[0], &shares[1]);
        if (order == 0) {
            reduction_fold(&shares[1], shares[0].value);
            has[1] = reductions_next(&readers[1], &shares[1]);
        }
        int side = order > 0;
        bytes += reduction_write(&shares[side], memory + bytes);
        has[side] = reductions_next(&readers[side], &shares[side]);
    }
    return bytes;
}

GBytes *checkpoint_merge(GBytes *earlier, GBytes *later)
{
    checkpoint_header_t header = *checkpoint_of(earlier);
    const checkpoint_header_t *other = checkpoint_of(later);
    header.stamp = MAX(header.stamp, other->stamp);
    header.meetings |= other->meetings;
    header.releases = (header.releases + other->releases) & CHECKPOINT_MOST_RELEASES;
    if (header.releases > 0) {
        return checkpoint_empty(header);
    }
    char *memory = checkpoint_allocate(g_bytes_get_size(earlier) + g_bytes_get_size(later));
    size_t bytes = combine_runs(runs_write(memory, header), earlier, later, words_merge);
    return g_bytes_new_take(memory, bytes + combine_reductions(memory + bytes, earlier, later));
}

static word_t words_compose(word_t one, word_t other)
{
    return one ^ other;
}

/* A second pass drops the words that have come back to what they were. */
GBytes *checkpoint_compose(GBytes *one, GBytes *other)
{
    size_t most = g_bytes_get_size(one) + g_bytes_get_size(other);
    g_autofree checkpoint_header_t *sum = checkpoint_allocate(most);
    combine_runs(runs_write(sum, (checkpoint_header_t){0}), one, other, words_compose);

    run_writer_t writer = runs_write(checkpoint_allocate(runs_most_bytes(most)), *sum);
    run_reader_t reader = runs_read(sum);
    for (run_t run; runs_next(&reader, &run);) {
        runs_add_difference(&writer, run.address, NULL, run.changes, run.words);
    }
    size_t bytes = runs_finish(&writer);
    return g_bytes_new_take(g_realloc(writer.header, bytes), bytes);
}

GBytes *checkpoints_fold(GBytes *const *checkpoints, size_t count, combiner_t combine)
{
    if (count == 1) {
        return g_bytes_ref(checkpoints[0]);
    }
    g_autoptr(GBytes) earlier = checkpoints_fold(checkpoints, count / 2, combine);
    g_autoptr(GBytes) later = checkpoints_fold(checkpoints + count / 2, count - count / 2, combine);
    return combine(earlier, later);
}
