/* The virtual machine: the nodes that the run's ranks are on. */
#pragma once

#include "models/libraries/pvm/task.h"

#define PVM_ARCHITECTURE "LINUX64"

/* Also gives every task its tid. */
void pvm_hosts_init(void);

/* The tid of the host that a task is on. */
int pvm_host_of(int tid);

bool pvm_host_exists(int host_tid);
