/* A native library in the style of Fujitsu's APlib. The names and signatures are Orrery's own; see
 * docs/aplib.md. A cell is a rank. There are no error codes: misuse ends the run with a message. */
#ifndef ORRERY_APLIB_H
#define ORRERY_APLIB_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Every cell calls it before any other call. A cell ends by returning from main. */
void ap_init(void);

/* Ends all cells, and fails the run with that status, or with 1 if it is 0. */
__attribute__((noreturn)) void ap_abort(int status);

/* Emulated seconds since the run began. The cells' clocks agree. */
double ap_time(void);

/* The grid: cell = y * width + x. */

int ap_cell(void);
int ap_cells(void);
int ap_x(void);
int ap_y(void);
int ap_width(void);
int ap_height(void);

/* Coordinates wrap round, so ap_cell_at(ap_x() - 1, ap_y()) is always the neighbour to the left. */
int ap_cell_at(int x, int y);

/* Flags. Each transfer that names one adds 1 to it. Start it at 0. */

typedef volatile long ap_flag_t;

/* Returns once the flag is at least `count`. */
void ap_wait(const ap_flag_t *flag, long count);

/* Whether it is. */
int ap_test(const ap_flag_t *flag, long count);

/* Messages. A type is 0 or more. Those from one cell to another arrive in order. */

#define AP_ANY (-1) /* any cell, or any type */

typedef struct ap_message {
    int cell, type;
    size_t bytes;
} ap_message_t;

/* Returns when `data` may be reused: for a long message, once its receiver has fetched it. */
void ap_send(int cell, int type, const void *data, size_t bytes);

/* Returns at once. `data` may be reused when `sent` has gone up. */
void ap_isend(int cell, int type, const void *data, size_t bytes, ap_flag_t *sent);

/* Takes the oldest message that matches, which must fit in `capacity` bytes. */
ap_message_t ap_recv(int cell, int type, void *buffer, size_t capacity);

/* Waits for the message that ap_recv would take, and leaves it in the ring. */
ap_message_t ap_probe(int cell, int type);

/* The same without waiting; returns whether there is one. `message` may be NULL. */
int ap_poll(int cell, int type, ap_message_t *message);

/* The bytes that are free in this cell's ring. */
size_t ap_ring_room(void);

/* Puts and gets. An argument that starts with `remote` is this cell's address of something that
 * every cell has: a global or static variable, or memory from ap_alloc. It stands for the other
 * cell's. A flag may be NULL, but without `sent` a put waits until `from` may be reused, and
 * without `arrived` a get waits for its data. */

void ap_put(int cell, void *remote_to, const void *from, size_t bytes, ap_flag_t *sent,
            ap_flag_t *remote_arrived, ap_flag_t *acknowledged);
void ap_get(int cell, void *to, const void *remote_from, size_t bytes, ap_flag_t *remote_sent,
            ap_flag_t *arrived);

/* Returns when all this cell's puts are acknowledged, and all its gets have arrived. */
void ap_flush(void);

/* Zeroed memory. All cells make the same calls in the same order, and only ap_free waits for the
 * others: it is an ap_sync(AP_XY). */
void *ap_alloc(size_t bytes);
void ap_free(void *memory);

/* Collectives, among the cells of the caller's row, its column, or the grid. A `root` is, in that
 * order, an x, a y or a cell, and pieces are in the order of the same number. */

typedef enum ap_scope {
    AP_X = 1,
    AP_Y,
    AP_XY
} ap_scope_t;

/* An ap_flush, then a barrier. */
void ap_sync(ap_scope_t scope);

void ap_broadcast(ap_scope_t scope, int root, void *data, size_t bytes);

/* `bytes` is the size of one piece. Only the root's `pieces` is used. */
void ap_scatter(ap_scope_t scope, int root, const void *pieces, void *piece, size_t bytes);
void ap_gather(ap_scope_t scope, int root, const void *piece, void *pieces, size_t bytes);

#define AP_ALL (-1) /* as the root of a reduction: every cell gets the result */

/* No two kinds of constant share a value, so arguments in the wrong order are caught. */
typedef enum ap_element {
    AP_INT = 10,
    AP_LONG,
    AP_FLOAT,
    AP_DOUBLE
} ap_element_t;

typedef enum ap_operator {
    AP_SUM = 20,
    AP_MAX,
    AP_MIN
} ap_operator_t;

/* Only the root's `result` is used, and it may be `data` itself. */
void ap_reduce(ap_scope_t scope, int root, const void *data, void *result, size_t count,
               ap_element_t element, ap_operator_t op);

/* Combines `other` into `result`, element by element. It must be associative and commutative, and
 * must not communicate. */
typedef void ap_function_t(void *result, const void *other, size_t count);

void ap_reduce_with(ap_scope_t scope, int root, const void *data, void *result, size_t count,
                    size_t element_bytes, ap_function_t *function);

/* One number from each cell, and the result to all. */
int ap_reduce_int(ap_scope_t scope, ap_operator_t op, int value);
long ap_reduce_long(ap_scope_t scope, ap_operator_t op, long value);
float ap_reduce_float(ap_scope_t scope, ap_operator_t op, float value);
double ap_reduce_double(ap_scope_t scope, ap_operator_t op, double value);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
