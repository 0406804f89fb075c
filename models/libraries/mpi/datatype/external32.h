/* The standard's portable representation of data: big-endian, IEEE, and without padding. */
#pragma once

#include "models/libraries/mpi/datatype/datatype.h"

/* Of one item. */
MPI_Count external32_size(const datatype_t *type);

/* These convert `bytes` bytes of external data, which may end inside an item but not inside an
 * element. */
void external32_pack(const datatype_t *type, const void *from, void *packed, size_t bytes);
void external32_unpack(const datatype_t *type, void *to, const void *packed, size_t bytes);
