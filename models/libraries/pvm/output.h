/* pvm_catchout. Output that nobody catches goes to the run's own streams. */
#pragma once

/* As the calling task starts, and as it ends. */
void pvm_output_begin(void);
void pvm_output_end(void);
