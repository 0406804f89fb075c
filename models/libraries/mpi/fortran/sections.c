#include "models/libraries/mpi/fortran/sections.h"

#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/fortran/section_copy.h"
#include "models/libraries/mpi/fortran/sentinels.h"
#include "models/libraries/mpi/io/file.h"
#include "models/libraries/mpi/rma/window.h"

/* A section as equal blocks of contiguous bytes. It has no dimensions if it has no gaps. */
typedef struct layout {
    MPI_Aint block_bytes, bytes;
    int rank;
    struct {
        MPI_Aint count, stride;
    } dimensions[FORTRAN_MOST_DIMENSIONS];
} layout_t;

static bool has_gaps(const descriptor_t *section, layout_t *layout)
{
    layout->block_bytes = layout->bytes = (MPI_Aint)section->element_bytes;
    layout->rank = 0;
    for (int i = 0; i < section->rank; i++) {
        MPI_Aint count = section->dimensions[i].last - section->dimensions[i].first + 1;
        MPI_Aint span = section->span != 0 ? section->span : (MPI_Aint)section->element_bytes;
        MPI_Aint stride = section->dimensions[i].stride * span;
        if (count <= 0) {
            return false; /* it is empty, or of assumed size */
        }
        layout->bytes *= count;
        if (layout->rank == 0 && stride == layout->block_bytes) {
            layout->block_bytes *= count;
        } else if (count > 1) {
            layout->dimensions[layout->rank].count = count;
            layout->dimensions[layout->rank++].stride = stride;
        }
    }
    return layout->rank > 0 && layout->bytes > 0;
}

/* Where the byte lies that would be at that position without the gaps. */
static MPI_Aint offset_of(const layout_t *layout, MPI_Aint position)
{
    MPI_Aint offset = position % layout->block_bytes;
    MPI_Aint block = position / layout->block_bytes;
    for (int i = 0; i < layout->rank; i++) {
        offset += block % layout->dimensions[i].count * layout->dimensions[i].stride;
        block /= layout->dimensions[i].count;
    }
    return offset;
}

typedef struct mapper {
    visitor_t visitor;
    const layout_t *layout;
    GArray *runs;
} mapper_t;

/* Blocks that are alike and evenly spaced share a run. */
static void add_block(GArray *runs, MPI_Aint offset, MPI_Count length, datatype_t *item)
{
    run_t *last = runs->len > 0 ? &g_array_index(runs, run_t, runs->len - 1) : NULL;
    if (last != NULL && last->item == item && last->length == length &&
        (last->count == 1 || offset == last->offset + last->count * last->stride)) {
        last->stride = last->count == 1 ? offset - last->offset : last->stride;
        last->count++;
    } else {
        g_array_append_val(runs, ((run_t){offset, 0, 1, length, item}));
    }
}

static bool map_block(visitor_t *visitor, MPI_Aint position, size_t bytes, const datatype_t *type)
{
    const mapper_t *mapper = CONTAINER_OF(visitor, mapper_t, visitor);
    const layout_t *layout = mapper->layout;
    datatype_t *item = (datatype_t *)type;
    MPI_Aint end = position + (MPI_Aint)bytes;
    if (position < 0 || end > layout->bytes) {
        return false;
    }
    while (position < end) {
        MPI_Aint piece = MIN(end - position, layout->block_bytes - position % layout->block_bytes);
        if (piece % item->size != 0) {
            item = datatype_find(MPI_BYTE); /* a gap cuts through an element */
        }
        add_block(mapper->runs, offset_of(layout, position), piece / item->size, item);
        position += piece;
    }
    return true;
}

/* NULL if the items reach outside the section. They stay whole where they can, since an operator
 * such as MPI_MAXLOC knows its pairs. */
static datatype_t *map_items(const layout_t *layout, MPI_Count count, const datatype_t *type)
{
    mapper_t mapper = {{map_block, true}, layout, g_array_new(FALSE, FALSE, sizeof(run_t))};
    bool stay_whole = datatype_is_contiguous(type, 2) && type->true_lb == 0 &&
                      layout->block_bytes % type->size == 0;
    bool fits = stay_whole ? map_block(&mapper.visitor, 0, (size_t)(count * type->size), type)
                           : datatype_walk(type, count, 0, &mapper.visitor);
    size_t run_count = mapper.runs->len;
    run_t *runs = (run_t *)(void *)g_array_free(mapper.runs, !fits);
    return fits ? datatype_new(runs, run_count) : NULL;
}

/* One datatype serves all partitions, so each must lie as the first does. */
static bool space_partitions(const layout_t *layout, int partitions, MPI_Aint bytes,
                             datatype_t *first)
{
    MPI_Aint slice = layout->bytes / layout->dimensions[layout->rank - 1].count;
    datatype_resize(first, 0, bytes / slice * layout->dimensions[layout->rank - 1].stride);
    return bytes % slice == 0 && bytes * partitions <= layout->bytes;
}

/* Looking the object up leads the error to its handler. */
static void refuse(sections_t *sections, int code, const char *reason)
{
    if (handle_kind(sections->object) == HANDLE_FILE) {
        file_find(sections->object);
    } else if (comm_find(sections->object) == NULL) {
        window_find(sections->object);
    }
    sections->code = RAISE(code, "%s", reason);
}

described_t section_describe(sections_t *sections, const descriptor_t *section, int partitions,
                             MPI_Count count, MPI_Datatype datatype)
{
    layout_t layout;
    const datatype_t *type = has_gaps(section, &layout) ? datatype_find(datatype) : NULL;
    described_t given = {fortran_buffer(section->base), count, datatype};
    if (type == NULL || !type->is_committed || type->size == 0 || count <= 0) {
        return given; /* if these are wrong, the call says so */
    }
    datatype_t *mapped = map_items(&layout, count, type);
    if (mapped == NULL) {
        refuse(sections, MPI_ERR_COUNT,
               "the count and the datatype reach outside the array section");
        return given;
    }
    if (partitions > 1 &&
        !space_partitions(&layout, partitions, count * datatype_extent(type), mapped)) {
        refuse(sections, MPI_ERR_BUFFER,
               "the partitions of an array section with gaps must "
               "be whole steps of its last dimension");
    }
    mapped->is_committed = true;
    datatype = datatype_publish(mapped);
    sections->made[sections->made_count++] = datatype;
    return (described_t){section->base, 1, datatype};
}

void *section_copy(sections_t *sections, const descriptor_t *section, bool is_written)
{
    layout_t layout;
    if (!has_gaps(section, &layout)) {
        return fortran_buffer(section->base);
    }
    datatype_t *type = map_items(&layout, layout.bytes, datatype_find(MPI_BYTE));
    return section_copy_add(&sections->copies, section->base, type, is_written);
}

void *section_without_gaps(sections_t *sections, const descriptor_t *section)
{
    layout_t layout;
    if (has_gaps(section, &layout)) {
        refuse(sections, MPI_ERR_BUFFER, "the array section has gaps; pass a contiguous one");
    }
    return fortran_buffer(section->base);
}

void sections_close(sections_t *sections, const MPI_Request *request)
{
    for (int i = 0; i < sections->made_count; i++) {
        datatype_release(datatype_find(sections->made[i]));
        handle_free(sections->made[i]);
    }
    if (sections->copies != NULL) {
        section_copies_close(sections->copies, request);
    }
}
