/* Sweeps of tests/programs/watched.c, whose runs a test can see start and keep from ending. */
#pragma once

#include "tests/harness/commands.h"

/* Like shell(), with the functions of await.sh. */
#define AWAITING(...) shell(". $SOURCE/tests/harness/await.sh; " __VA_ARGS__)

/* Writes s.yaml with these further lines, which give `id` its values. The program is ./watched. */
void write_watched(const char *lines);

/* The log of the runs since the last call, as "+a -a +b -b ". */
const char *take_log(void);

/* Whether two result folders have the same files, but for those of single runs. */
bool have_same_reports(const char *folder, const char *other);
