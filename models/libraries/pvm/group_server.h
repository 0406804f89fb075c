/* The server's side of groups. In each request, the name is the group's. */
#pragma once

#include "models/libraries/pvm/server.h"

/* A group at one moment. It never changes, and is shared through g_rc_box_acquire(). */
typedef struct pvm_members {
    int size;
    int length; /* one more than the highest instance */
    bool is_frozen;
    int tids[]; /* by instance; 0 where a task has left */
} pvm_members_t;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pvm_members_t, g_rc_box_release)

/* Each gives PVM's error code if there is no such member. */
int pvm_members_tid(const pvm_members_t *members, int instance);
int pvm_members_instance(const pvm_members_t *members, int tid);

void pvm_serve_join(pvm_request_t *request);
void pvm_serve_leave(pvm_request_t *request);

/* The number is how many must come, or -1 for the group's size. */
void pvm_serve_barrier(pvm_request_t *request);

/* These give the members as the request's data. */
void pvm_serve_freeze(pvm_request_t *request);

/* A caller that needs the whole list pays for its bytes, as does any of a frozen group. The number
 * is one of these, or else the instance that needs it. */
enum {
    PVM_LIST_FOR_NOBODY = INT_MIN,
    PVM_LIST_FOR_ANYBODY
};
void pvm_serve_lookup(pvm_request_t *request);

/* The task has exited, and so leaves all its groups. */
void pvm_groups_remove(const pvm_task_t *task);

/* For a task that waits in a barrier or a freeze: " of group ...". */
void pvm_groups_describe(const pvm_request_t *request, GString *text);
