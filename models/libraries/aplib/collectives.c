/* Collectives go one dimension at a time: out along the root's column and then along every row, or
 * in the other way round. On a torus that the grid follows, no two rows share a link.
 *
 *   broadcast  a binomial tree along each line                   L M(n)
 *   sync       empty messages in along that tree, and out again  2 L M(0)
 *   scatter    the root sends each other row its w pieces, and   h - 1 sends of w n bytes and
 *              the cell that gets them sends each its own        w - 1 of n bytes, in turn
 *   gather     the reverse                                       as many receives
 *
 * The grid has w x h cells, L = ceil(log2 w) + ceil(log2 h), and M(n) is the time of a message. The
 * trees take less where a side is not a power of two. A row has h = 1, and a column w = 1. */
#include "models/libraries/aplib/collectives.h"

#include "models/libraries/aplib/cell.h"
#include "models/libraries/aplib/grid.h"

static signature_t sign(ap_scope_t scope, int root, size_t bytes)
{
    return (signature_t){.call = cell_self()->call, .bytes = bytes, .scope = scope, .root = root};
}

static void add_line(tree_t *tree, const line_t *line)
{
    int distance = (line->own - line->root + line->size) % line->size;
    int step = 1;
    while (step < line->size && (distance & step) == 0) {
        step *= 2;
    }
    if (distance > 0) {
        tree->parent = line_cell(line, line->own - step);
    }
    for (step /= 2; step > 0; step /= 2) {
        if (distance + step < line->size) {
            tree->children[tree->count++] = line_cell(line, line->own + step);
        }
    }
}

tree_t tree_of(ap_scope_t scope, int root, size_t bytes)
{
    grid_route_t route = grid_route(scope, root);
    tree_t tree = {.signature = sign(scope, root, bytes), .parent = TREE_NO_PARENT};
    for (int i = 0; i < route.count; i++) {
        add_line(&tree, &route.lines[i]);
    }
    return tree;
}

void tree_broadcast(const tree_t *tree, void *data)
{
    if (tree->parent != TREE_NO_PARENT) {
        message_receive(&tree->signature, tree->parent, data);
    }
    for (int i = 0; i < tree->count; i++) {
        message_send(&tree->signature, tree->children[i], data, tree->signature.bytes);
    }
}

void tree_sync(const tree_t *tree)
{
    cell_flush();
    for (int i = tree->count - 1; i >= 0; i--) {
        message_receive(&tree->signature, tree->children[i], NULL);
    }
    if (tree->parent != TREE_NO_PARENT) {
        message_send(&tree->signature, tree->parent, NULL, 0);
    }
    tree_broadcast(tree, NULL);
}

void ap_sync(ap_scope_t scope)
{
    CELL_ENTER();
    tree_t tree = tree_of(scope, 0, 0);
    tree_sync(&tree);
}

void ap_broadcast(ap_scope_t scope, int root, void *data, size_t bytes)
{
    CELL_ENTER();
    cell_check_buffer("data", data, bytes);
    tree_t tree = tree_of(scope, root, bytes);
    tree_broadcast(&tree, data);
}

/* A cell's part in a scatter or a gather. It holds the pieces of all the cells that it serves. */
typedef struct deal {
    signature_t signature;
    grid_route_t route;
    int first_served; /* of the route's lines; the one before leads to the root */
    size_t held_bytes;
} deal_t;

static deal_t deal_of(ap_scope_t scope, int root, const void *pieces, const void *piece,
                      size_t bytes)
{
    deal_t deal = {sign(scope, root, bytes), grid_route(scope, root), 0, bytes};
    cell_check_buffer("piece", piece, bytes);
    size_t all_bytes = cell_bytes("bytes", bytes, (size_t)deal.route.members);
    cell_check_buffer("pieces", pieces, deal.route.is_root ? all_bytes : 0);
    deal.first_served = deal.route.is_root ? 0 : 1;
    for (int i = deal.first_served; i < deal.route.count; i++) {
        deal.held_bytes *= (size_t)deal.route.lines[i].size;
    }
    return deal;
}

static int server_of(const deal_t *deal)
{
    return line_cell(&deal->route.lines[0], deal->route.lines[0].root);
}

/* A cell between the root and its row needs room for the row's pieces. */
static char *new_row_buffer(const deal_t *deal)
{
    bool relays = !deal->route.is_root && deal->held_bytes > deal->signature.bytes;
    return relays ? cell_scratch(deal->held_bytes) : NULL;
}

/* The part of a buffer that belongs to a place on the line. An empty buffer may be NULL. */
static char *part_at(const void *buffer, size_t part_bytes, const line_t *line, int place)
{
    return part_bytes > 0 ? (char *)buffer + (size_t)(place % line->size) * part_bytes : NULL;
}

void ap_scatter(ap_scope_t scope, int root, const void *pieces, void *piece, size_t bytes)
{
    CELL_ENTER();
    deal_t deal = deal_of(scope, root, pieces, piece, bytes);
    g_autofree char *row = new_row_buffer(&deal);
    const void *held = pieces;
    if (!deal.route.is_root) {
        void *buffer = row != NULL ? row : piece;
        message_receive(&deal.signature, server_of(&deal), buffer);
        held = buffer;
    }
    size_t part_bytes = deal.held_bytes;
    for (int i = deal.first_served; i < deal.route.count; i++) {
        const line_t *line = &deal.route.lines[i];
        part_bytes /= (size_t)line->size;
        for (int place = line->own + 1; place < line->own + line->size; place++) {
            message_send(&deal.signature, line_cell(line, place),
                         part_at(held, part_bytes, line, place), part_bytes);
        }
        held = part_at(held, part_bytes, line, line->own);
    }
    if (held != piece) {
        memory_copy(piece, held, bytes);
    }
}

/* Fills `held` with the caller's piece, and those from this line of the route and the next. */
static void collect(const deal_t *deal, int first_line, void *held, size_t held_bytes,
                    const void *piece)
{
    if (first_line >= deal->route.count) {
        if (held != piece) {
            memory_copy(held, piece, held_bytes);
        }
        return;
    }
    const line_t *line = &deal->route.lines[first_line];
    g_assert(line->size > 0);
    size_t part_bytes = held_bytes / (size_t)line->size;
    collect(deal, first_line + 1, part_at(held, part_bytes, line, line->own), part_bytes, piece);
    for (int place = line->own + 1; place < line->own + line->size; place++) {
        message_receive(&deal->signature, line_cell(line, place),
                        part_at(held, part_bytes, line, place));
    }
}

void ap_gather(ap_scope_t scope, int root, const void *piece, void *pieces, size_t bytes)
{
    CELL_ENTER();
    deal_t deal = deal_of(scope, root, pieces, piece, bytes);
    if (deal.route.is_root) {
        collect(&deal, 0, pieces, deal.held_bytes, piece);
        return;
    }
    g_autofree char *row = new_row_buffer(&deal);
    void *held = row != NULL ? row : (void *)piece;
    collect(&deal, 1, held, deal.held_bytes, piece);
    message_send(&deal.signature, server_of(&deal), held, deal.held_bytes);
}
