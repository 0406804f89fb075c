/* pvm_catchout. Output that nobody catches goes to the run's own streams. */
#pragma once

/* As the calling task starts, and as it ends. */
void pvm_output_begin(void);
void pvm_output_end(void);

/* To the task's own standard error, which may be caught. */
__attribute__((format(printf, 1, 2))) void pvm_output_error(const char *format, ...);
