#include "models/libraries/mpi/coll/sides.h"

int side_use_block(const call_t *call, const side_t *side, int position, buffer_use_t use,
                   block_t *block)
{
    REQUIRE(!side->is_irregular || (side->counts.values != NULL && side->offsets.values != NULL),
            MPI_ERR_ARG, "the counts or displacements are missing");
    REQUIRE(side->address != MPI_IN_PLACE, MPI_ERR_BUFFER, "MPI_IN_PLACE is not allowed here");
    MPI_Count count = side->is_irregular ? number_at(side->counts, position) : side->count;
    if (count == 0) {
        *block = (block_t){0};
        return MPI_SUCCESS;
    }
    MPI_Datatype datatype = side->datatypes != NULL ? side->datatypes[position] : side->datatype;
    USE_TYPE(type, datatype);
    MPI_Aint offset = side->is_irregular ? number_at(side->offsets, position) : position * count;
    offset *= side->datatypes != NULL ? 1 : datatype_extent(type);
    return call_use_buffer(call, address_plus(side->address, offset), count, datatype, use, block);
}
