/* The interface for tools. Its control variables are the run's numeric mpi.* parameters, which can
 * be read but not written. It has no performance variables, categories or events. */
#include "models/libraries/mpi/core/rank.h"

#include <string.h>

struct MPIR_T_cvar_handle_s {
    param_id_t parameter;
};

struct MPIR_T_pvar_handle_s {
    char unused;
};

struct MPIR_T_pvar_session_s {
    char unused;
};

static struct MPIR_T_pvar_handle_s all_handles;
struct MPIR_T_pvar_handle_s *const MPI_T_PVAR_ALL_HANDLES = &all_handles;

/* These calls return their errors, and never run a handler. */
#define TOOL_REQUIRE(condition, code) TRY((condition) ? MPI_SUCCESS : (code))
#define ENTER_TOOL()                                                                               \
    ENTER_ANY_TIME();                                                                              \
    TOOL_REQUIRE(mpi_self()->open_tools > 0, MPI_T_ERR_NOT_INITIALIZED)

/* A tool may give a null pointer for any result that it does not want. */
#define GIVE(pointer, value) ((pointer) != NULL ? (void)(*(pointer) = (value)) : (void)0)

int MPI_T_init_thread(int required, int *provided)
{
    ENTER_ANY_TIME();
    mpi_self()->open_tools++;
    GIVE(provided, CLAMP(required, MPI_THREAD_SINGLE, MPI_THREAD_MULTIPLE));
    return MPI_SUCCESS;
}

int MPI_T_finalize(void)
{
    ENTER_TOOL();
    mpi_self()->open_tools--;
    return MPI_SUCCESS;
}

/* PARAM_COUNT if there is no variable of that index. */
static param_id_t parameter_of(int index)
{
    for (param_id_t id = 0; id < PARAM_CURRENT_COUNT; id++) {
        const setting_t *setting = &param_table[id].setting;
        if (g_str_has_prefix(setting->name, "mpi.") && setting->choices == NULL && index-- == 0) {
            return id;
        }
    }
    return PARAM_COUNT;
}

int MPI_T_cvar_get_num(int *num_cvar)
{
    ENTER_TOOL();
    TOOL_REQUIRE(num_cvar != NULL, MPI_T_ERR_INVALID);
    *num_cvar = 0;
    while (parameter_of(*num_cvar) != PARAM_COUNT) {
        ++*num_cvar;
    }
    return MPI_SUCCESS;
}

int MPI_T_cvar_get_index(const char *name, int *cvar_index)
{
    ENTER_TOOL();
    TOOL_REQUIRE(name != NULL && cvar_index != NULL, MPI_T_ERR_INVALID);
    for (int index = 0; parameter_of(index) != PARAM_COUNT; index++) {
        if (strcmp(param_table[parameter_of(index)].setting.name, name) == 0) {
            *cvar_index = index;
            return MPI_SUCCESS;
        }
    }
    return MPI_T_ERR_INVALID_NAME;
}

/* Without room, the length is that of the whole text; with room, that of the part which fits. */
static void give_text(const char *text, char *to, int *length)
{
    if (length != NULL) {
        bool has_room = to != NULL && *length > 0;
        size_t whole = has_room ? g_strlcpy(to, text, (size_t)*length) : strlen(text);
        *length = has_room ? MIN(*length, (int)whole + 1) : (int)whole + 1;
    }
}

int MPI_T_cvar_get_info(int cvar_index, char *name, int *name_len, int *verbosity,
                        MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len,
                        int *bind, int *scope)
{
    ENTER_TOOL();
    param_id_t id = parameter_of(cvar_index);
    TOOL_REQUIRE(id != PARAM_COUNT, MPI_T_ERR_INVALID_INDEX);
    give_text(param_table[id].setting.name, name, name_len);
    give_text(param_table[id].setting.help, desc, desc_len);
    GIVE(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    GIVE(datatype, MPI_DOUBLE);
    GIVE(enumtype, MPI_T_ENUM_NULL);
    GIVE(bind, MPI_T_BIND_NO_OBJECT);
    GIVE(scope, MPI_T_SCOPE_CONSTANT);
    return MPI_SUCCESS;
}

int MPI_T_cvar_handle_alloc(int cvar_index, void *obj_handle, MPI_T_cvar_handle *handle, int *count)
{
    static struct MPIR_T_cvar_handle_s handles[PARAM_COUNT];
    ENTER_TOOL();
    (void)obj_handle;
    param_id_t id = parameter_of(cvar_index);
    TOOL_REQUIRE(id != PARAM_COUNT, MPI_T_ERR_INVALID_INDEX);
    handles[id].parameter = id;
    GIVE(handle, &handles[id]);
    GIVE(count, 1);
    return MPI_SUCCESS;
}

int MPI_T_cvar_handle_free(MPI_T_cvar_handle *handle)
{
    ENTER_TOOL();
    GIVE(handle, MPI_T_CVAR_HANDLE_NULL);
    return MPI_SUCCESS;
}

int MPI_T_cvar_read(MPI_T_cvar_handle handle, void *buf)
{
    ENTER_TOOL();
    TOOL_REQUIRE(handle != MPI_T_CVAR_HANDLE_NULL, MPI_T_ERR_INVALID_HANDLE);
    GIVE((double *)buf, param_read(mpi_job.params, handle->parameter));
    return MPI_SUCCESS;
}

int MPI_T_pvar_session_create(MPI_T_pvar_session *session)
{
    static struct MPIR_T_pvar_session_s empty;
    ENTER_TOOL();
    GIVE(session, &empty);
    return MPI_SUCCESS;
}

int MPI_T_pvar_session_free(MPI_T_pvar_session *session)
{
    ENTER_TOOL();
    GIVE(session, MPI_T_PVAR_SESSION_NULL);
    return MPI_SUCCESS;
}

#define DEFINE_NONE(name)                                                                          \
    int MPI_T_##name(int *number)                                                                  \
    {                                                                                              \
        ENTER_TOOL();                                                                              \
        GIVE(number, 0);                                                                           \
        return MPI_SUCCESS;                                                                        \
    }

DEFINE_NONE(pvar_get_num)
DEFINE_NONE(category_get_num)
DEFINE_NONE(category_changed)
DEFINE_NONE(event_get_num)
DEFINE_NONE(source_get_num)

/* NOLINTBEGIN(misc-unused-parameters): the rest can only be asked about what does not exist. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define DEFINE_ANSWER(name, code, ...)                                                             \
    int MPI_T_##name(__VA_ARGS__)                                                                  \
    {                                                                                              \
        ENTER_TOOL();                                                                              \
        return code;                                                                               \
    }
#define DEFINE_NO_INDEX(name, ...)                                                                 \
    DEFINE_ANSWER(name, MPI_T_ERR_INVALID_INDEX, int index, __VA_ARGS__)
#define DEFINE_NO_HANDLE(name, ...) DEFINE_ANSWER(name, MPI_T_ERR_INVALID_HANDLE, __VA_ARGS__)
#define NAME_PARAMETERS char *name, int *name_len
#define DESCRIPTION_PARAMETERS char *desc, int *desc_len
#define PVAR_PARAMETERS MPI_T_pvar_session session, MPI_T_pvar_handle handle
#define ALL_OR_NONE (handle == MPI_T_PVAR_ALL_HANDLES ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE)

DEFINE_ANSWER(cvar_write, MPI_T_ERR_CVAR_SET_NEVER, MPI_T_cvar_handle handle, const void *buf)
DEFINE_NO_HANDLE(enum_get_info, MPI_T_enum enumtype, int *num, NAME_PARAMETERS)
DEFINE_NO_HANDLE(enum_get_item, MPI_T_enum enumtype, int index, int *value, NAME_PARAMETERS)

DEFINE_ANSWER(pvar_get_index, MPI_T_ERR_INVALID_NAME, const char *name, int var_class, int *index)
DEFINE_NO_INDEX(pvar_get_info, NAME_PARAMETERS, int *verbosity, int *var_class,
                MPI_Datatype *datatype, MPI_T_enum *enumtype, DESCRIPTION_PARAMETERS, int *bind,
                int *readonly, int *continuous, int *atomic)
DEFINE_ANSWER(pvar_handle_alloc, MPI_T_ERR_INVALID_INDEX, MPI_T_pvar_session session, int index,
              void *object, MPI_T_pvar_handle *handle, int *count)
DEFINE_NO_HANDLE(pvar_handle_free, MPI_T_pvar_session session, MPI_T_pvar_handle *handle)
DEFINE_ANSWER(pvar_start, ALL_OR_NONE, PVAR_PARAMETERS)
DEFINE_ANSWER(pvar_stop, ALL_OR_NONE, PVAR_PARAMETERS)
DEFINE_ANSWER(pvar_reset, ALL_OR_NONE, PVAR_PARAMETERS)
DEFINE_NO_HANDLE(pvar_read, PVAR_PARAMETERS, void *buf)
DEFINE_NO_HANDLE(pvar_readreset, PVAR_PARAMETERS, void *buf)
DEFINE_NO_HANDLE(pvar_write, PVAR_PARAMETERS, const void *buf)

DEFINE_ANSWER(category_get_index, MPI_T_ERR_INVALID_NAME, const char *name, int *index)
DEFINE_NO_INDEX(category_get_info, NAME_PARAMETERS, DESCRIPTION_PARAMETERS, int *num_cvars,
                int *num_pvars, int *num_categories)
DEFINE_NO_INDEX(category_get_num_events, int *num_events)
DEFINE_NO_INDEX(category_get_categories, int len, int *indices)
DEFINE_NO_INDEX(category_get_cvars, int len, int *indices)
DEFINE_NO_INDEX(category_get_pvars, int len, int *indices)
DEFINE_NO_INDEX(category_get_events, int len, int *indices)

DEFINE_NO_INDEX(source_get_info, NAME_PARAMETERS, DESCRIPTION_PARAMETERS,
                MPI_T_source_order *ordering, MPI_Count *ticks_per_second, MPI_Count *max_ticks,
                MPI_Info *info)
DEFINE_NO_INDEX(source_get_timestamp, MPI_Count *timestamp)
DEFINE_ANSWER(event_get_index, MPI_T_ERR_INVALID_NAME, const char *name, int *index)
DEFINE_NO_INDEX(event_get_info, NAME_PARAMETERS, int *verbosity, MPI_Datatype *datatypes,
                MPI_Aint *displacements, int *num_elements, MPI_T_enum *enumtype, MPI_Info *info,
                DESCRIPTION_PARAMETERS, int *bind)
DEFINE_NO_INDEX(event_handle_alloc, void *object, MPI_Info info, MPI_T_event_registration *handle)
DEFINE_NO_HANDLE(event_handle_free, MPI_T_event_registration handle, void *user_data,
                 MPI_T_event_free_cb_function *function)
DEFINE_NO_HANDLE(event_handle_get_info, MPI_T_event_registration handle, MPI_Info *info)
DEFINE_NO_HANDLE(event_handle_set_info, MPI_T_event_registration handle, MPI_Info info)
DEFINE_NO_HANDLE(event_register_callback, MPI_T_event_registration handle, MPI_T_cb_safety safety,
                 MPI_Info info, void *user_data, MPI_T_event_cb_function *function)
DEFINE_NO_HANDLE(event_callback_get_info, MPI_T_event_registration handle, MPI_T_cb_safety safety,
                 MPI_Info *info)
DEFINE_NO_HANDLE(event_callback_set_info, MPI_T_event_registration handle, MPI_T_cb_safety safety,
                 MPI_Info info)
DEFINE_NO_HANDLE(event_set_dropped_handler, MPI_T_event_registration handle,
                 MPI_T_event_dropped_cb_function *function)
DEFINE_NO_HANDLE(event_read, MPI_T_event_instance event, int element_index, void *buffer)
DEFINE_NO_HANDLE(event_copy, MPI_T_event_instance event, void *buffer)
DEFINE_NO_HANDLE(event_get_source, MPI_T_event_instance event, int *source_index)
DEFINE_NO_HANDLE(event_get_timestamp, MPI_T_event_instance event, MPI_Count *timestamp)
/* NOLINTEND(misc-unused-parameters) */
