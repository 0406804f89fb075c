#include "models/libraries/mpi/fortran/section_copy.h"

#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/p2p/request.h"

#include <string.h>

struct section_copy {
    section_copy_t *next;
    void *base;
    datatype_t *type;
    size_t size;
    char *bytes;
    char *loaded; /* what the bytes were before the call; NULL if it only reads them */
};

static void load(const section_copy_t *copy)
{
    datatype_pack(copy->type, copy->base, copy->bytes, copy->size);
    memory_charge_copy(copy->size);
    if (copy->loaded != NULL) {
        memcpy(copy->loaded, copy->bytes, copy->size);
    }
}

/* Only what the call has changed, since the program may have used the rest meanwhile. */
static void store(const section_copy_t *copy)
{
    if (copy->loaded == NULL) {
        return;
    }
    g_autofree char *merged = g_malloc(copy->size);
    datatype_pack(copy->type, copy->base, merged, copy->size);
    for (size_t i = 0; i < copy->size; i++) {
        if (copy->bytes[i] != copy->loaded[i]) {
            merged[i] = copy->bytes[i];
        }
    }
    datatype_unpack(copy->type, copy->base, merged, copy->size);
    memory_charge_copy(copy->size);
}

static void for_each(const section_copy_t *list, void (*action)(const section_copy_t *copy))
{
    for (; list != NULL; list = list->next) {
        action(list);
    }
}

static void free_all(section_copy_t *list)
{
    if (list != NULL) {
        free_all(list->next);
        datatype_release(list->type);
        g_free(list->bytes);
        g_free(list->loaded);
        g_free(list);
    }
}

void *section_copy_add(section_copy_t **list, void *base, datatype_t *type, bool is_written)
{
    size_t size = (size_t)type->size;
    section_copy_t *copy = g_new(section_copy_t, 1);
    *copy = (section_copy_t){*list, base,           type,
                             size,  g_malloc(size), is_written ? g_malloc(size) : NULL};
    *list = copy;
    load(copy);
    return copy->bytes;
}

/* Takes the place of a request's kind, and adds the copying to what that does. */
typedef struct follower {
    request_kind_t kind;
    const request_kind_t *inner;
    section_copy_t *copies;
    bool is_stored;
} follower_t;

static int conclude(request_t *request, MPI_Status *status)
{
    follower_t *follower = (follower_t *)request->kind;
    int code = follower->inner->conclude(request, status);
    if (!follower->is_stored) {
        for_each(follower->copies, store);
        follower->is_stored = true;
    }
    return code;
}

static int restart(request_t *request)
{
    follower_t *follower = (follower_t *)request->kind;
    for_each(follower->copies, load);
    follower->is_stored = false;
    return follower->inner->restart(request);
}

static int clean_up(request_t *request)
{
    follower_t *follower = (follower_t *)request->kind;
    request->kind = follower->inner;
    int code = request->kind->clean_up != NULL ? request->kind->clean_up(request) : MPI_SUCCESS;
    free_all(follower->copies);
    g_free(follower);
    return code;
}

void section_copies_close(section_copy_t *list, const MPI_Request *handle)
{
    request_t *request = handle != NULL ? request_find(*handle) : NULL;
    if (request == NULL) {
        for_each(list, store);
        free_all(list);
        return;
    }
    follower_t *follower = g_new(follower_t, 1);
    *follower = (follower_t){*request->kind, request->kind, list, false};
    follower->kind.conclude = conclude;
    follower->kind.restart = request->kind->restart != NULL ? restart : NULL;
    follower->kind.clean_up = clean_up;
    request->kind = &follower->kind;
}
