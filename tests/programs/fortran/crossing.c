/* What C and Fortran share: attributes, by the standard's rules, and the ignored statuses. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* In crossing.f90. */
void set_wide_(const int *key, const MPI_Aint *value);
void set_narrow_(const int *key, const int *value);
MPI_Aint get_wide_(const int *comm, const int *key);
int get_narrow_(const int *comm, const int *key);
int doubling_key_(void);
int fortrans_tag_limit_(void);
void pass_ignored_statuses_(void (*check)(MPI_Fint *, MPI_Fint *, MPI_F08_status *));

#define EXPECT(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))

static MPI_Aint deleted;

static int note_deletion(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)extra;
    deleted = *(MPI_Aint *)value;
    return MPI_SUCCESS;
}

static void *get(MPI_Comm comm, int key)
{
    void *value = NULL;
    int is_found = 0;
    MPI_Comm_get_attr(comm, key, &value, &is_found);
    EXPECT(is_found);
    return value;
}

static void check_values(void)
{
    static MPI_Aint own = 3;
    const MPI_Aint wide = (1L << 40) + 5;
    const MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm copy;
    int key = 0;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note_deletion, &key, NULL);
    MPI_Comm_set_attr(world, key, &own);
    EXPECT(get_wide_(&world, &key) == (MPI_Aint)&own);
    set_narrow_(&key, &(int){-7});
    EXPECT(deleted == 3 && *(int *)get(world, key) == -7 && get_wide_(&world, &key) == -7);
    set_wide_(&key, &wide);
    EXPECT(*(MPI_Aint *)get(world, key) == wide && get_narrow_(&world, &key) == 5);

    int doubling = doubling_key_();
    set_wide_(&doubling, &wide);
    MPI_Comm_dup(world, &copy);
    MPI_Comm_delete_attr(world, key);
    EXPECT(deleted == wide && get_wide_(&copy, &key) == wide);
    EXPECT(*(MPI_Aint *)get(copy, doubling) == 2 * wide);
    EXPECT(fortrans_tag_limit_() == *(int *)get(world, MPI_TAG_UB));
}

static void check_kinds_of_keys(void)
{
    int key = 0;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &key, NULL);
    EXPECT(MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL) == MPI_ERR_KEYVAL);
    EXPECT(MPI_Win_free_keyval(&key) == MPI_ERR_KEYVAL);
    EXPECT(MPI_Type_get_attr(MPI_INT, MPI_TAG_UB, &(void *){NULL}, &(int){0}) == MPI_ERR_KEYVAL);
    EXPECT(MPI_Type_free_keyval(&key) == MPI_SUCCESS);
}

static void check_statuses(MPI_Fint *one, MPI_Fint *several, MPI_F08_status *modern)
{
    MPI_Barrier(MPI_COMM_WORLD); /* other ranks run meanwhile */
    EXPECT(one == MPI_F_STATUS_IGNORE && several == MPI_F_STATUSES_IGNORE);
    EXPECT(modern == MPI_F08_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    check_values();
    check_kinds_of_keys();
    pass_ignored_statuses_(check_statuses);
    return MPI_Finalize();
}
