/* Large counts, in types and statuses that describe many gigabytes without holding them. */
#include "conformance.h"

#define HUGE_COUNT ((MPI_Count)5 << 31)

static void describe_huge_vector(void)
{
    MPI_Datatype vector = MPI_DATATYPE_NULL;
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Count size = 0;
    MPI_Count bounds[2];
    int narrow = 0;
    MPI_Type_vector_c(HUGE_COUNT, 2, 3, MPI_INT, &vector);
    MPI_Type_size_c(vector, &size);
    MPI_Type_size(vector, &narrow);
    MPI_Type_get_extent_c(vector, &bounds[0], &bounds[1]);
    CHECK(size == HUGE_COUNT * 8 && narrow == MPI_UNDEFINED && bounds[1] == HUGE_COUNT * 12 - 4);

    MPI_Count lengths[4];
    MPI_Count arguments[3];
    int combiner = 0;
    MPI_Type_get_envelope_c(vector, &lengths[0], &lengths[1], &lengths[2], &lengths[3], &combiner);
    CHECK(combiner == MPI_COMBINER_VECTOR &&
          memcmp(lengths, (MPI_Count[]){0, 0, 3, 1}, sizeof lengths) == 0);
    MPI_Type_get_contents_c(vector, 0, 0, 3, 1, NULL, NULL, arguments, &item);
    CHECK(item == MPI_INT &&
          memcmp(arguments, (MPI_Count[]){HUGE_COUNT, 2, 3}, sizeof arguments) == 0);

    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK(MPI_Type_get_envelope(vector, &narrow, &narrow, &narrow, &combiner) == MPI_ERR_TYPE);
    CHECK(MPI_Type_contiguous_c(HUGE_COUNT, vector, &item) == MPI_ERR_COUNT);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    MPI_Type_free(&vector);
}

static void count_in_status(void)
{
    MPI_Status status = {0};
    MPI_Count count = 0;
    int narrow = 0;
    int is_cancelled = false;
    MPI_Status_set_cancelled(&status, true);
    MPI_Status_set_elements_c(&status, MPI_DOUBLE, HUGE_COUNT + 1);
    MPI_Get_count_c(&status, MPI_DOUBLE, &count);
    MPI_Get_count(&status, MPI_DOUBLE, &narrow);
    MPI_Test_cancelled(&status, &is_cancelled);
    CHECK(count == HUGE_COUNT + 1 && narrow == MPI_UNDEFINED && is_cancelled);
}

static void add(void *in, void *inout, MPI_Count *count, MPI_Datatype *type)
{
    (void)type;
    for (MPI_Count i = 0; i < *count; i++) {
        ((int *)inout)[i] += ((int *)in)[i];
    }
}

/* Arrays of wide counts: rank i gets the sums of i % 2 + 1 terms, and then all get all. */
static void use_wide_arrays(void)
{
    MPI_Count counts[MOST_RANKS];
    MPI_Aint offsets[MOST_RANKS];
    int terms[2 * MOST_RANKS];
    int total = 0;
    for (int i = 0; i < ranks; total += (int)counts[i++]) {
        counts[i] = i % 2 + 1;
        offsets[i] = total;
    }
    for (int i = 0; i < total; i++) {
        terms[i] = i + 1;
    }
    MPI_Op sum = MPI_OP_NULL;
    int own[2];
    MPI_Op_create_c(add, true, &sum);
    MPI_Reduce_scatter_c(terms, own, counts, MPI_INT, sum, WORLD);
    MPI_Allgatherv_c(own, counts[rank], MPI_INT, terms, counts, offsets, MPI_INT, WORLD);
    MPI_Op_free(&sum);
    for (int i = 0; i < total; i++) {
        CHECK(terms[i] == ranks * (i + 1));
    }
}

static void match_fortran_kinds(void)
{
    MPI_Datatype types[3];
    int bytes[2];
    double one = 1;
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &types[0]);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &types[1]);
    MPI_Type_create_f90_integer(5, &types[2]);
    MPI_Type_size(types[0], &bytes[0]);
    MPI_Type_size(types[2], &bytes[1]);
    MPI_Allreduce(MPI_IN_PLACE, &one, 1, types[0], MPI_SUM, WORLD);
    CHECK(types[0] == types[1] && bytes[0] == 8 && bytes[1] == 4 && one == ranks);
}

void test_large_counts(void)
{
    describe_huge_vector();
    count_in_status();
    use_wide_arrays();
    match_fortran_kinds();
}
