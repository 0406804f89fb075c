/* A thin layer over CUnit. Each test starts in an empty folder of its own. */
#pragma once

#include "support/arena.h"
#include "support/list.h"

#include <CUnit/CUnit.h>
#include <math.h>
#include <string.h>

void harness_add(const char *name, void (*test)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        harness_add(#name, name);                                                                  \
    }                                                                                              \
    static void name(void)

/* For tests that would be too slow, and those that need the deep binding which AddressSanitizer
 * forbids: of C++, Fortran and SMPI's own loader. */
#ifdef __SANITIZE_ADDRESS__
#define UNLESS_SANITIZED(name) __attribute__((unused)) static void name(void)
#else
#define UNLESS_SANITIZED TEST
#endif

/* A failure shows the values, and the last command that was run. */
void harness_check(bool holds, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void harness_check_near(double got, double wanted, double tolerance, const char *file, int line);
void harness_check_text(const char *got, const char *wanted, bool is_part, const char *file,
                        int line);
G_NORETURN void harness_stop(const char *file, int line, const char *condition);
void harness_set_context(const char *text);

#define CHECK(condition) harness_check((condition), __FILE__, __LINE__, "%s", #condition)
#define CHECK_NEAR(got, wanted, share)                                                             \
    harness_check_near((got), (wanted), (share), __FILE__, __LINE__)
#define CHECK_EQUAL(got, wanted) CHECK_NEAR((double)(got), (double)(wanted), 0)
#define CHECK_TEXT(got, wanted) harness_check_text((got), (wanted), false, __FILE__, __LINE__)
#define CHECK_HAS(got, part) harness_check_text((got), (part), true, __FILE__, __LINE__)
#define CHECK_LACKS(got, part) CHECK(strstr((got), (part)) == NULL)
#define INSIST(condition) ((condition) ? (void)0 : harness_stop(__FILE__, __LINE__, #condition))

void write_text(const char *path, const char *text);

/* Empty if there is no such file. */
const char *read_text(const char *path);
