#ifndef ORRERY_TESTS_PRIVATE_LIBRARY_H
#define ORRERY_TESTS_PRIVATE_LIBRARY_H

extern int library_numbers[2];
extern _Thread_local int library_per_thread;

/* 101, then 102, and so on. */
int library_count(void);

#endif
