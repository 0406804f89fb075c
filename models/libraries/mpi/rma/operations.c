/* What an origin has under way, by target. Time and memory go only to the targets in use. */
#include "models/libraries/mpi/rma/window.h"

static int compare_ranks(const void *first, const void *second, void *unused)
{
    (void)unused;
    return *(const int *)first - *(const int *)second;
}

void peers_open(window_t *window)
{
    window->peers = g_tree_new_full(compare_ranks, NULL, NULL, g_free);
}

peer_t *peer_find(const window_t *window, int rank)
{
    return g_tree_lookup(window->peers, &rank);
}

peer_t *peer_of(window_t *window, int rank)
{
    peer_t *peer = peer_find(window, rank);
    if (peer == NULL) {
        peer = g_new0(peer_t, 1);
        peer->rank = rank;
        g_tree_insert(window->peers, &peer->rank, peer);
    }
    return peer;
}

GPtrArray *peers_list(const window_t *window)
{
    GPtrArray *peers = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(window->peers); node != NULL;
         node = g_tree_node_next(node)) {
        g_ptr_array_add(peers, g_tree_node_value(node));
    }
    return peers;
}

void peer_release(window_t *window, peer_t *peer)
{
    if (peer->is_written || peer->waiters > 0 || !g_queue_is_empty(&peer->operations)) {
        return;
    }
    if (peer->busy.data != NULL) {
        g_queue_unlink(&window->busy_peers, &peer->busy);
        peer->busy.data = NULL;
    }
    if (peer->lock == LOCK_NONE && !peer->is_started) {
        g_tree_remove(window->peers, &peer->rank);
    }
}

/* NULL if all are done. */
static const device_request_t *awaited_transfer(const operation_t *operation)
{
    return !operation->order_send.is_done  ? &operation->order_send
           : !operation->data_send.is_done ? &operation->data_send
           : !operation->reply.is_done     ? &operation->reply
                                           : NULL;
}

bool operation_is_over(const operation_t *operation)
{
    const device_request_t *awaited = awaited_transfer(operation);
    progress_await(awaited, awaited != &operation->reply, true);
    return awaited == NULL;
}

void operation_conclude(operation_t *operation)
{
    buffer_close(&operation->data, 0);
    buffer_close(&operation->result, operation->order.result_bytes);
}

/* Clears away the oldest operations that are over. */
static void collect(peer_t *peer)
{
    operation_t *operation = NULL;
    while ((operation = g_queue_peek_head(&peer->operations)) != NULL &&
           awaited_transfer(operation) == NULL) {
        g_queue_pop_head(&peer->operations);
        peer->collected++;
        operation_conclude(operation);
        if (operation->watcher != NULL) {
            *operation->watcher = NULL;
        }
        g_free(operation->packet);
        g_free(operation);
    }
}

operation_t *operation_new(window_t *window, peer_t *peer, order_t order)
{
    const device_request_t done = {.target = window_world_rank(window, peer->rank),
                                   .is_done = true};
    operation_t *operation = g_new(operation_t, 1);
    *operation = (operation_t){
        .order = order, .target = peer->rank, .order_send = done, .data_send = done, .reply = done};
    collect(peer);
    g_queue_push_tail(&peer->operations, operation);
    if (peer->busy.data == NULL) {
        peer->busy.data = peer;
        g_queue_push_tail_link(&window->busy_peers, &peer->busy);
    }
    return operation;
}

void operation_send(window_t *window, peer_t *peer, operation_t *operation)
{
    const order_t *order = &operation->order;
    peer->is_written = !order->wants_reply && (peer->is_written || order_moves_data(order));
    window->carrier->send(window, operation);
}

void peer_order(window_t *window, peer_t *peer, order_kind_t kind, bool wants_reply)
{
    order_t order = {.kind = kind, .wants_reply = wants_reply};
    operation_send(window, peer, operation_new(window, peer, order));
}

errand_t errand_of(const window_t *window, const operation_t *operation)
{
    return (errand_t){.order = operation->order,
                      .window = window->directory->windows[operation->target],
                      .origin = window_rank(window)};
}

/* During a wait, another thread may collect any operation. So these go by numbers. */
void peer_await_results(const peer_t *peer)
{
    const GList *link = peer->operations.head;
    for (uint64_t number = peer->collected; link != NULL;) {
        const operation_t *operation = link->data;
        if (operation->order.wants_reply && !operation_is_over(operation)) {
            progress_wait();
            link = number < peer->collected ? peer->operations.head : link;
            number = MAX(number, peer->collected);
        } else {
            link = link->next;
            number++;
        }
    }
}

static void begin_completion(window_t *window, peer_t *peer, completion_level_t level)
{
    peer->waiters++;
    if (level == AT_TARGET && peer->is_written) {
        peer_order(window, peer, ORDER_FLUSH, true);
    }
}

/* What other threads start meanwhile does not hold it up. */
static bool end_completion(window_t *window, peer_t *peer)
{
    bool has_waited = false;
    for (uint64_t end = peer->collected + peer->operations.length; peer->collected < end;) {
        if (operation_is_over(g_queue_peek_head(&peer->operations))) {
            collect(peer);
        } else {
            progress_wait();
            has_waited = true;
        }
    }
    peer->waiters--;
    peer_release(window, peer);
    return has_waited;
}

bool window_complete(window_t *window, peer_t *peer, completion_level_t level)
{
    if (peer != NULL) {
        begin_completion(window, peer, level);
        return end_completion(window, peer);
    }
    g_autoptr(GList) peers = g_list_copy(window->busy_peers.head);
    for (const GList *link = peers; link != NULL; link = link->next) {
        begin_completion(window, link->data, level);
    }
    bool has_waited = false;
    for (const GList *link = peers; link != NULL; link = link->next) {
        has_waited = end_completion(window, link->data) || has_waited;
    }
    return has_waited;
}
