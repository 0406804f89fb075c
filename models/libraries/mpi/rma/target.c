/* A window's target. Each origin's errands stand in a line, whose first may be waiting for its data
 * or for the lock. That holds up no other origin. */
#include "models/libraries/mpi/rma/window.h"

typedef struct line {
    errand_t *first, *last;
    bool awaits_lock;
} line_t;

static bool asks_for_lock(const errand_t *errand)
{
    order_kind_t kind = errand->order.kind;
    return kind == ORDER_LOCK_SHARED || kind == ORDER_LOCK_ALL || kind == ORDER_LOCK_EXCLUSIVE;
}

static bool lock_is_free_for(const errand_t *errand)
{
    int readers = errand->window->readers;
    return errand->order.kind == ORDER_LOCK_EXCLUSIVE ? readers == 0 : readers >= 0;
}

static void serve(errand_t *errand)
{
    window_t *window = errand->window;
    if (asks_for_lock(errand)) {
        window->readers = errand->order.kind == ORDER_LOCK_EXCLUSIVE ? -1 : window->readers + 1;
    } else if (errand->order.kind == ORDER_UNLOCK) {
        window->readers = MAX(0, window->readers - 1);
    } else if (errand->order.kind == ORDER_COMPLETE) {
        window->completions_due--;
    }
    window->carrier->serve(errand);
}

/* Locks are granted in order, but MPI_Win_lock_all goes first. Its caller holds other ranks' locks,
 * so two of them could wait for each other behind two exclusive requests. */
static bool may_be_served(const errand_t *errand)
{
    if (!asks_for_lock(errand)) {
        return !errand->awaits_data;
    }
    return lock_is_free_for(errand) && (errand->order.kind == ORDER_LOCK_ALL ||
                                        g_queue_is_empty(&errand->window->lock_waiters));
}

static void serve_first(line_t *line)
{
    errand_t *errand = line->first;
    line->first = errand->next;
    serve(errand);
}

static void advance(window_t *window, int origin, line_t *line)
{
    while (line->first != NULL && may_be_served(line->first)) {
        serve_first(line);
    }
    if (line->first == NULL) {
        g_hash_table_remove(window->lines, GINT_TO_POINTER(origin));
    } else if (asks_for_lock(line->first)) {
        line->awaits_lock = true;
        g_queue_push_nth(&window->lock_waiters, line,
                         line->first->order.kind == ORDER_LOCK_ALL ? 0 : -1);
    }
}

static void grant_locks(window_t *window)
{
    line_t *line = NULL;
    while ((line = g_queue_peek_head(&window->lock_waiters)) != NULL &&
           lock_is_free_for(line->first)) {
        int origin = line->first->origin;
        g_queue_pop_head(&window->lock_waiters);
        line->awaits_lock = false;
        serve_first(line);
        advance(window, origin, line);
    }
}

void target_resume(window_t *window, int origin)
{
    line_t *line = g_hash_table_lookup(window->lines, GINT_TO_POINTER(origin));
    if (line != NULL && !line->awaits_lock) {
        advance(window, origin, line);
    }
    grant_locks(window);
}

void target_accept(errand_t *errand)
{
    window_t *window = errand->window;
    line_t *line = g_hash_table_lookup(window->lines, GINT_TO_POINTER(errand->origin));
    if (line == NULL) {
        line = g_new0(line_t, 1);
        g_hash_table_insert(window->lines, GINT_TO_POINTER(errand->origin), line);
    }
    errand->next = NULL;
    *(line->first != NULL ? &line->last->next : &line->first) = errand;
    line->last = errand;
    target_resume(window, errand->origin);
}
