/* pvm_catchout. Output that nobody catches goes to the run's own streams. */
#ifndef ORRERY_PVM_OUTPUT_H
#define ORRERY_PVM_OUTPUT_H

/* As the calling task starts, and as it ends. */
void pvm_output_begin(void);
void pvm_output_end(void);

#endif
