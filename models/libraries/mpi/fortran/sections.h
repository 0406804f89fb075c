/* The buffers of mpi_f08, which may be array sections with gaps. A call acts as if each section's
 * elements had been copied to contiguous memory. Each function here gives a contiguous one back as
 * it is. */
#pragma once

#include "models/libraries/mpi/fortran/binding.h"
#include "models/libraries/mpi/fortran/descriptor.h"

/* Those of one call, which has two at most. All but the first field start as zeros. */
typedef struct sections {
    int object; /* the communicator, window or file that gets the call's errors, if any */
    int code;   /* an error that has been reported, after which the call must not be made */
    int made_count;
    MPI_Datatype made[2];
    struct section_copy *copies;
} sections_t;

typedef struct described {
    void *address;
    MPI_Count count;
    MPI_Datatype datatype;
} described_t;

/* For a buffer that has a count and a datatype to itself. A new datatype steps over the gaps, so
 * MPI works on the program's own memory for as long as it needs. */
described_t section_describe(sections_t *sections, const descriptor_t *section, int partitions,
                             MPI_Count count, MPI_Datatype datatype);

/* For the buffers of collectives and the like, which no single datatype can describe. */
void *section_copy(sections_t *sections, const descriptor_t *section, bool is_written);

/* For memory that MPI keeps, such as a window's. Gaps are an error. */
void *section_without_gaps(sections_t *sections, const descriptor_t *section);

/* After the call. The copies go back now, or whenever the request completes if there is one. */
void sections_close(sections_t *sections, const MPI_Request *request);
