/* Finds bytes that two threads wrote with nothing to order them, and names the variable. This is
 * the emulator's diagnosis, and takes no emulated time. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void conflicts_init(const char *program_path);

/* One thread's checkpoint at a join. Once all the team's have come, they are compared. */
void conflicts_add(GBytes *checkpoint, int threads);

/* Whether what a thread releases conflicts with released changes that it has not seen. */
bool conflicts_check_release(int thread, GBytes *changes, GBytes *unseen);

/* The thread has found such a conflict itself, at that offset in the image. */
void conflicts_report_late(int thread, size_t offset);
