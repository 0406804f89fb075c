/* The topology of a run: the file's, sized to the job and changed by topology.*. Each setting keeps
 * all that it does not name, or is refused. */
#pragma once

#include "config/platform/machine.h"

bool param_is_about_topology(param_id_t id);

/* The first of the run's changes to topology.*, or NULL. */
const param_change_t *rewire_first_change(const machine_t *machine);

/* Sets the machine's `topology`, `nodes` and `is_rewired`, for its `nodes_used`. */
bool rewire_machine(machine_t *machine, GError **error);

/* The value of one of topology.* for people; NULL if the machine has no such thing. */
const char *rewire_format(const machine_t *machine, param_id_t id);

/* The number in a cluster node's name. Nodes beyond the file's follow on from its greatest. */
int rewire_node_number(const machine_t *machine, int node);

/* All those numbers, as SimGrid's `radical` attribute. */
const char *rewire_radical(const machine_t *machine);
