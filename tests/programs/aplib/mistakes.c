/* Ways for a program on a 2 x 2 grid to go wrong. Cell 2 is the culprit. */
#include "suite.h"

#include <unistd.h>

static long word;
static const long constant = 1;
static char bulk[LONG];
static ap_flag_t flag;

#define ON(mistake, statement)                                                                     \
    if (strcmp(name, mistake) == 0) {                                                              \
        statement;                                                                                 \
    }

static void communicate(void *result, const void *other, size_t count)
{
    (void)result;
    ap_send(0, 0, other, count);
}

static void err_alone(const char *name, char *block)
{
    long local = 0;
    ON("cell", ap_send(4, 0, &word, 1))
    ON("type", ap_send(0, AP_ANY, &word, 1))
    ON("pattern", ap_probe(0, -2))
    ON("null", ap_recv(0, 0, NULL, 1))
    ON("size", ap_send(0, 0, &word, (size_t)-8))
    ON("capacity", (ap_send(2, 6, bulk, 9), ap_recv(2, 6, &word, sizeof word)))
    ON("stack", ap_put(0, &local, &word, 1, NULL, NULL, NULL))
    ON("flag", ap_get(0, &local, &word, 1, &local, NULL))
    ON("constant", ap_put(0, (void *)&constant, &word, 1, NULL, NULL, NULL))
    ON("past-block", ap_get(0, bulk, block + 4, 8, NULL, NULL))
    ON("alloc", ap_alloc(16))
    ON("free", ap_free(block + 1))
    ON("scope", ap_sync((ap_scope_t)0))
    ON("root", ap_broadcast(AP_Y, 2, &word, 1))
    ON("pieces", ap_gather(AP_XY, 2, &word, NULL, 1))
    ON("element", ap_reduce(AP_X, 0, &word, &word, 1, (ap_element_t)AP_SUM, AP_SUM))
    ON("op", ap_reduce_int(AP_X, (ap_operator_t)7, 1))
    ON("count", ap_reduce(AP_X, 0, &word, &word, (size_t)-1, AP_LONG, AP_SUM))
    ON("abort", ap_abort(99))
}

/* Cell 2 hears first from cell 3 in a reduction, and from cell 0 in a broadcast. */
static void disagree(const char *name, char *block, char *other_block)
{
    bool errs = me == 2;
    ON("other-call", errs ? ap_sync(AP_XY) : (void)ap_reduce_int(AP_XY, AP_SUM, 1))
    ON("other-scope", ap_sync(errs ? AP_X : AP_XY))
    ON("other-root", ap_reduce(AP_X, errs ? AP_ALL : 0, &word, &word, 1, AP_LONG, AP_SUM))
    ON("other-op", ap_reduce_int(AP_XY, errs ? AP_MAX : AP_SUM, 1))
    ON("other-size", ap_broadcast(AP_XY, 0, bulk, errs ? 16 : 8))
    ON("other-block", ap_free(errs ? other_block : block))
    ON("freed", (ap_free(block), ap_get(0, bulk, errs ? block : bulk, 1, NULL, NULL)))
    ON("nested",
       ap_reduce_with(AP_X, ap_y() == 1 ? 0 : 1, &word, &word, (size_t)ap_y(), 8, communicate))
    ON("abandoned", errs ? (void)ap_recv(0, 0, bulk, LONG) : ap_isend(2, 0, bulk, LONG, &flag))
}

static void deadlock(void)
{
    if (me == 0) {
        ap_sync(AP_XY);
    } else if (me == 1) {
        ap_send(2, 5, bulk, LONG);
    } else if (me == 2) {
        ap_recv(AP_ANY, 6, bulk, LONG);
    } else {
        ap_wait(&flag, 3);
    }
}

/* On slow links, cell 0 ends after cell 1 has asked for its data, but before it hears that. */
static void be_hasty(void)
{
    if (me == 0) {
        bulk[LONG - 1] = 1;
        ap_isend(1, 0, bulk, LONG, &flag);
        ap_recv(1, 0, NULL, 0);
        bulk[LONG - 1] = 0;
    } else if (me == 1) {
        ap_probe(0, 0);
        ap_send(0, 0, NULL, 0);
        usleep(100);
        ap_recv(0, 0, bulk, LONG);
        CHECK(bulk[LONG - 1] == 1);
    }
}

/* On slow links the cell ends first, and these variables' stack is by then in other use. */
__attribute__((noinline)) static void leave_get_behind(void)
{
    char local[LONG];
    ap_get(left, local, bulk, LONG, NULL, &flag);
}

__attribute__((noinline)) static void leave_flags_behind(void)
{
    ap_flag_t locals[256] = {0};
    for (size_t i = 0; i < sizeof locals / sizeof *locals; i++) {
        ap_get(left, bulk, &word, sizeof word, NULL, &locals[i]);
    }
}

void make_mistake(const char *name)
{
    orrery_compute(me == 2 ? 1e6 : 0, 0); /* so that it comes last */
    char *block = ap_alloc(8);
    if (me == 2) {
        err_alone(name, block);
    }
    disagree(name, block, ap_alloc(8));
    ON("deadlock", deadlock())
    ON("no-sync", me == 2 ? (void)ap_recv(3, 0, NULL, 0) : ap_sync(AP_XY))
    ON("hasty", be_hasty())
    ON("late-get", leave_get_behind())
    ON("late-flags", leave_flags_behind())
}
