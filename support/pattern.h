/* Regular expressions that stand in the code, each compiled once. They ignore letter case, unless
 * they have (?-i). Text that is not UTF-8 matches none of them. Results are in the arena, or are
 * the text itself. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool pattern_matches(const char *pattern, const char *text);

/* The whole match and then its groups; NULL if there is no match. */
GPtrArray *pattern_groups(const char *pattern, const char *text);

/* For paths and other programs' output, which may hold any bytes: what the first group catches, or
 * NULL. ^ and $ match at each line. */
const char *pattern_find(const char *pattern, const char *bytes);

/* Replaces every match. `by` is as for g_regex_replace(). */
const char *pattern_replace(const char *pattern, const char *text, const char *by);
