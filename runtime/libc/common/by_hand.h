#pragma once

/* Build systems run what they compile, so a program that is started by hand becomes one rank. One
 * that another launcher started several times refuses to run. Call this from a library in Orrery's
 * lib folder. */
__attribute__((noreturn)) void by_hand_run_as_one_rank(char **argv);
