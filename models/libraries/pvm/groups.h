#pragma once

#include "models/libraries/pvm/group_server.h"

/* Returns the group's size or an error, and gives its members for the caller to release. It asks
 * the server, as pvm_serve_lookup() says, unless the task knows the group to be frozen. */
int pvm_group_look_up(const char *name, int list_for, pvm_members_t **members);
