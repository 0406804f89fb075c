/* The event heap against the simplest queue there is: a search for the least. */
#include "models/engine/events.h"
#include "tests/harness/harness.h"

#include <math.h>

enum {
    EVENTS = 4000
};

static struct {
    event_t event;
    double time;
    bool is_pending;
} entries[EVENTS];
static int scheduled, fired;
static GRand *random_source;

static void on_fire(event_t *event);

/* Mostly few distinct times, so that many tie; the rest differ in any bit. */
static double draw_delay(void)
{
    double delay = g_rand_int_range(random_source, 0, 8);
    return g_rand_boolean(random_source) ? delay
                                         : ldexp(delay, g_rand_int_range(random_source, -52, 4));
}

static void schedule_some(int most)
{
    for (int count = g_rand_int_range(random_source, 0, most + 1); count > 0 && scheduled < EVENTS;
         count--) {
        entries[scheduled].event.fire = on_fire;
        entries[scheduled].time = events_now + draw_delay();
        entries[scheduled].is_pending = true;
        events_schedule(&entries[scheduled].event, entries[scheduled].time);
        scheduled++;
    }
}

static void on_fire(event_t *event)
{
    int first = -1;
    for (int i = 0; i < scheduled; i++) {
        first = entries[i].is_pending && (first < 0 || entries[i].time < entries[first].time)
                    ? i
                    : first;
    }
    INSIST(first >= 0 && event == &entries[first].event);
    CHECK_EQUAL(events_now, entries[first].time);
    entries[first].is_pending = false;
    fired++;
    schedule_some(2);
}

TEST(events_fire_by_time_and_then_in_order_of_scheduling)
{
    random_source = g_rand_new_with_seed(7);
    while (scheduled < EVENTS) {
        schedule_some(40);
        double horizon = events_now + 3;
        while (events_fire_next(horizon)) {
        }
        CHECK(events_next_time() > horizon);
    }
    while (events_fire_next(INFINITY)) {
    }
    CHECK_EQUAL(fired, EVENTS);
}
