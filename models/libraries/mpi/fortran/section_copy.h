/* Contiguous copies of array sections. Each pass over one costs a copy's time. */
#pragma once

#include "models/libraries/mpi/datatype/datatype.h"

typedef struct section_copy section_copy_t;

/* Adds a copy to the list, and gives its bytes. It takes over the caller's hold on the type. */
void *section_copy_add(section_copy_t **list, void *base, datatype_t *type, bool is_written);

/* Without a request, they go back and are freed. With one, they follow it until it is freed. */
void section_copies_close(section_copy_t *list, const MPI_Request *handle);
