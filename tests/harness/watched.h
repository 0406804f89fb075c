/* Sweeps of tests/programs/watched.c, whose runs a test can see start and keep from ending. */
#ifndef ORRERY_TESTS_WATCHED_H
#define ORRERY_TESTS_WATCHED_H

#include "tests/harness/commands.h"

/* Shell code that waits until the condition holds, and gives up after two minutes. */
#define UNTIL(condition)                                                                           \
    " tries=0; until " condition "; do [ $((tries += 1)) -lt 6000 ] || exit 99; sleep 0.02; "      \
    "done; "
#define UNTIL_STARTED(name) UNTIL("grep -qse '+" name " ' log")

/* Writes s.yaml with these further lines, which give `id` its values. The program is ./watched. */
void write_watched(const char *lines);

/* The log of the runs since the last call, as "+a -a +b -b ". */
const char *take_log(void);

/* Whether two result folders have the same files, but for those of single runs. */
bool have_same_reports(const char *folder, const char *other);

#endif
