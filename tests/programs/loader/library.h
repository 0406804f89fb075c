#ifndef ORRERY_TESTS_LOADER_LIBRARY_H
#define ORRERY_TESTS_LOADER_LIBRARY_H

extern int library_numbers[2];
extern _Thread_local int library_per_thread;

/* 101, then 102, and so on. */
int library_count(void);

/* In program.c. The checks return the line of the first that fails, or 0. */
int check_fresh(int value);
int check_fresh_thread(int given);
int check_written(int value);
extern int *ended;

#endif
