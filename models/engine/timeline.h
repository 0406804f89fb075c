/* A coarse picture of what some ranks did when, in memory that does not grow with the run. */
#pragma once

enum {
    TIMELINE_MOST_ROWS = 32,
    TIMELINE_BINS = 256
};

typedef enum activity {
    ACTIVITY_COMPUTE,
    ACTIVITY_WAIT,
    ACTIVITY_COUNT
} activity_t;

typedef struct timeline {
    int rows, stride; /* a row is for every so many ranks */
    double bin_time;
    /* A letter for what took most of each bin: 'c' computing, 'w' waiting, 'o' anything else. */
    char letters[TIMELINE_MOST_ROWS][TIMELINE_BINS + 1];
} timeline_t;

void timeline_init(int ranks);
void timeline_add(int rank, activity_t activity, double from, double to);

/* `ends` gives the time at which a rank ended. */
void timeline_read(double run_time, double (*ends)(int rank), timeline_t *timeline);
