#include "models/libraries/mpi/core/attribute.h"

#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/core/info.h"
#include "models/libraries/mpi/datatype/datatype.h"
#include "models/libraries/mpi/rma/window.h"

#include <string.h>

typedef struct keyval {
    int handle;
    int uses; /* the program's, and one for each attribute */
    MPI_Copy_function *copy;
    MPI_Delete_function *destroy;
    fortran_copy_t *fortran_copy;
    fortran_delete_t *fortran_destroy;
    void *extra;
} keyval_t;

typedef struct attribute {
    keyval_t *key;
    void *value;
} attribute_t;

int MPIR_Dup_fn(int object, int keyval, void *extra_state, void *value_in, void *value_out,
                int *flag)
{
    (void)object, (void)keyval, (void)extra_state;
    *(void **)value_out = value_in;
    *flag = 1;
    return MPI_SUCCESS;
}

static keyval_t *keyval_find(int handle)
{
    return handle_object(HANDLE_KEYVAL, handle);
}

static int keyval_new(keyval_t fields)
{
    keyval_t *key = g_memdup2(&fields, sizeof fields);
    key->uses = 1;
    key->handle = handle_new(HANDLE_KEYVAL, key);
    return key->handle;
}

int keyval_create_for_fortran(fortran_copy_t *copy, fortran_delete_t *destroy, MPI_Aint extra)
{
    keyval_t fields = {.fortran_copy = copy, .fortran_destroy = destroy};
    memcpy(&fields.extra, &extra, sizeof extra);
    return keyval_new(fields);
}

static void keyval_release(keyval_t *key)
{
    if (--key->uses == 0) {
        handle_free(key->handle);
        g_free(key);
    }
}

static int free_keyval(int *keyval)
{
    REQUIRE_POINTER(keyval);
    USE_HANDLE(keyval_t, key, keyval_find, HANDLE_KEYVAL, *keyval);
    keyval_release(key);
    *keyval = MPI_KEYVAL_INVALID;
    return MPI_SUCCESS;
}

/* NULL if the object has none. */
static GArray *attributes_of(int handle)
{
    GHashTable *table = mpi_self()->attributes;
    return table != NULL ? g_hash_table_lookup(table, GINT_TO_POINTER(handle)) : NULL;
}

static int position_of(int handle, const keyval_t *key)
{
    const GArray *attributes = attributes_of(handle);
    for (guint i = 0; attributes != NULL && i < attributes->len; i++) {
        if (g_array_index(attributes, attribute_t, i).key == key) {
            return (int)i;
        }
    }
    return -1;
}

static void add_attribute(int handle, attribute_t attribute)
{
    mpi_rank_t *self = mpi_self();
    if (self->attributes == NULL) {
        self->attributes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    }
    if (attributes_of(handle) == NULL) {
        g_hash_table_insert(self->attributes, GINT_TO_POINTER(handle),
                            g_array_new(FALSE, FALSE, sizeof(attribute_t)));
    }
    attribute.key->uses++;
    g_array_append_val(attributes_of(handle), attribute);
}

static int delete_attribute(int handle, keyval_t *key)
{
    int position = position_of(handle, key);
    if (position < 0) {
        return MPI_SUCCESS;
    }
    void *value = g_array_index(attributes_of(handle), attribute_t, position).value;
    int code = MPI_SUCCESS;
    if (key->destroy != NULL) {
        CALL_BACK(code = key->destroy(handle, key->handle, value, key->extra));
    } else if (key->fortran_destroy != NULL) {
        CALL_BACK(key->fortran_destroy(&handle, &key->handle, &value, &key->extra, &code));
    }
    REQUIRE(code == MPI_SUCCESS, code, "an attribute's delete function failed");
    position = position_of(handle, key); /* the callback may have changed the list */
    if (position >= 0) {
        g_array_remove_index(attributes_of(handle), (guint)position);
        keyval_release(key);
    }
    return MPI_SUCCESS;
}

int attributes_delete_all(int handle)
{
    const mpi_rank_t *self = mpi_self();
    for (const GArray *list; (list = attributes_of(handle)) != NULL && list->len > 0;) {
        TRY(delete_attribute(handle, g_array_index(list, attribute_t, list->len - 1).key));
    }
    if (self->attributes != NULL) {
        g_hash_table_remove(self->attributes, GINT_TO_POINTER(handle));
    }
    if (self->names != NULL) {
        g_hash_table_remove(self->names, GINT_TO_POINTER(handle));
    }
    hints_forget(handle);
    return MPI_SUCCESS;
}

int attributes_copy(int from, int to)
{
    for (guint i = 0; attributes_of(from) != NULL && i < attributes_of(from)->len; i++) {
        attribute_t old = g_array_index(attributes_of(from), attribute_t, i);
        keyval_t *key = old.key;
        attribute_t copy = {key, NULL};
        int keep = 0;
        int code = MPI_SUCCESS;
        if (key->copy != NULL) {
            CALL_BACK(code =
                          key->copy(from, key->handle, key->extra, old.value, &copy.value, &keep));
        } else if (key->fortran_copy != NULL) {
            CALL_BACK(key->fortran_copy(&from, &key->handle, &key->extra, &old.value, &copy.value,
                                        &keep, &code));
        }
        REQUIRE(code == MPI_SUCCESS, code, "an attribute's copy function failed");
        if (keep) {
            add_attribute(to, copy);
        }
    }
    return MPI_SUCCESS;
}

static int set_attribute(int handle, int keyval, void *value)
{
    USE_HANDLE(keyval_t, key, keyval_find, HANDLE_KEYVAL, keyval);
    key->uses++;
    int code = delete_attribute(handle, key);
    if (code == MPI_SUCCESS) {
        add_attribute(handle, (attribute_t){key, value});
    }
    keyval_release(key);
    return code;
}

/* Fortran's key is the even number after C's. */
static int key_for_c(int keyval)
{
    return (keyval - 1) | 1;
}

static bool is_predefined(int keyval)
{
    return (keyval >= MPI_TAG_UB && keyval <= MPI_APPNUM + 1) ||
           (keyval >= MPI_WIN_BASE && keyval <= MPI_WIN_MODEL + 1);
}

/* NULL if the object has no such attribute. */
static void *predefined_value(int handle, int keyval)
{
    static int unified = MPI_WIN_UNIFIED;
    static int numbers[(MPI_APPNUM - MPI_TAG_UB) / 2 + 1];
    window_t *window = handle_object(HANDLE_WINDOW, handle);
    if (window != NULL) {
        return keyval == MPI_WIN_SIZE            ? (void *)&window->size
               : keyval == MPI_WIN_DISP_UNIT     ? &window->unit
               : keyval == MPI_WIN_CREATE_FLAVOR ? &window->flavor
               : keyval == MPI_WIN_MODEL         ? &unified
                                                 : NULL;
    }
    const int current[] = {
        G_MAXINT, MPI_PROC_NULL, MPI_ANY_SOURCE, 1, job_size(), error_last_code(), 0};
    memcpy(numbers, current, sizeof numbers);
    return keyval <= MPI_APPNUM ? &numbers[(keyval - MPI_TAG_UB) / 2] : NULL;
}

static bool get_predefined(int handle, int keyval, void **value)
{
    const window_t *window = handle_object(HANDLE_WINDOW, handle);
    bool is_base = window != NULL && keyval == MPI_WIN_BASE;
    *value = is_base ? window->base : predefined_value(handle, keyval);
    return is_base || *value != NULL;
}

MPI_Aint attribute_for_fortran(int keyval, void *value)
{
    if (!is_predefined(keyval) || key_for_c(keyval) == MPI_WIN_BASE) {
        return (MPI_Aint)value;
    }
    return key_for_c(keyval) == MPI_WIN_SIZE ? *(MPI_Aint *)value : *(int *)value;
}

static int get_attribute(int handle, int keyval, void **value, int *flag)
{
    REQUIRE_POINTER(value);
    REQUIRE_POINTER(flag);
    if (is_predefined(keyval)) {
        *flag = get_predefined(handle, key_for_c(keyval), value);
        return MPI_SUCCESS;
    }
    USE_HANDLE(keyval_t, key, keyval_find, HANDLE_KEYVAL, keyval);
    int position = position_of(handle, key);
    *flag = position >= 0;
    if (*flag) {
        *value = g_array_index(attributes_of(handle), attribute_t, position).value;
    }
    return MPI_SUCCESS;
}

static int set_name(int handle, const char *name)
{
    mpi_rank_t *self = mpi_self();
    REQUIRE_POINTER(name);
    if (self->names == NULL) {
        self->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    g_hash_table_insert(self->names, GINT_TO_POINTER(handle),
                        g_strchomp(g_strndup(name, MPI_MAX_OBJECT_NAME - 1)));
    return MPI_SUCCESS;
}

static int get_name(int handle, char *name, int *resultlen)
{
    REQUIRE_POINTER(name);
    REQUIRE_POINTER(resultlen);
    GHashTable *names = mpi_self()->names;
    const char *text = names != NULL ? g_hash_table_lookup(names, GINT_TO_POINTER(handle)) : NULL;
    const datatype_t *type = datatype_find(handle);
    if (text == NULL) {
        text = handle == MPI_COMM_WORLD             ? "MPI_COMM_WORLD"
               : handle == MPI_COMM_SELF            ? "MPI_COMM_SELF"
               : type != NULL && type->name != NULL ? type->name
                                                    : "";
    }
    *resultlen = (int)g_strlcpy(name, text, MPI_MAX_OBJECT_NAME);
    return MPI_SUCCESS;
}

/* The same functions exist for each kind of object. */
#define DEFINE_ATTRIBUTE_CALLS(Kind, object, use)                                                  \
    int MPI_##Kind##_create_keyval(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn,     \
                                   int *keyval, void *extra_state)                                 \
    {                                                                                              \
        ENTER();                                                                                   \
        REQUIRE_POINTER(keyval);                                                                   \
        *keyval =                                                                                  \
            keyval_new((keyval_t){.copy = copy_fn, .destroy = delete_fn, .extra = extra_state});   \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_##Kind##_free_keyval(int *keyval)                                                      \
    {                                                                                              \
        ENTER();                                                                                   \
        return free_keyval(keyval);                                                                \
    }                                                                                              \
    int MPI_##Kind##_set_attr(int object, int keyval, void *attribute_val)                         \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, object);                                                                        \
        return set_attribute(object, keyval, attribute_val);                                       \
    }                                                                                              \
    int MPI_##Kind##_get_attr(int object, int keyval, void *attribute_val, int *flag)              \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, object);                                                                        \
        return get_attribute(object, keyval, attribute_val, flag);                                 \
    }                                                                                              \
    int MPI_##Kind##_delete_attr(int object, int keyval)                                           \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, object);                                                                        \
        USE_HANDLE(keyval_t, key, keyval_find, HANDLE_KEYVAL, keyval);                             \
        return delete_attribute(object, key);                                                      \
    }                                                                                              \
    int MPI_##Kind##_set_name(int object, const char *name)                                        \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, object);                                                                        \
        return set_name(object, name);                                                             \
    }                                                                                              \
    int MPI_##Kind##_get_name(int object, char *name, int *resultlen)                              \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, object);                                                                        \
        return get_name(object, name, resultlen);                                                  \
    }

DEFINE_ATTRIBUTE_CALLS(Comm, comm, USE_COMM)
DEFINE_ATTRIBUTE_CALLS(Type, datatype, USE_TYPE)
DEFINE_ATTRIBUTE_CALLS(Win, win, USE_WINDOW)
