#pragma once

#include "models/libraries/pvm/task.h"

/* A task that has asked pvm_notify to tell it of another's exit. */
typedef struct pvm_watcher {
    const pvm_task_t *task;
    int tag, context;
} pvm_watcher_t;

/* What pvm_exit does. */
void pvm_control_exit(void);
