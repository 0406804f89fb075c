/* Reading and writing through a file's view. */
#include "models/libraries/mpi/io/file.h"
#include "models/libraries/mpi/p2p/request.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* The offset of a call that uses the file's own position. */
#define AT_POSITION G_MININT64

enum {
    READS = 0,
    WRITES = 1,
    TOGETHER = 2
};

typedef struct mover {
    visitor_t visitor;
    int descriptor;
    bool writes;
    char *bytes;
    size_t skip, left;
    int problem;
} mover_t;

static bool move_block(visitor_t *visitor, MPI_Aint offset, size_t bytes, const datatype_t *type)
{
    mover_t *mover = CONTAINER_OF(visitor, mover_t, visitor);
    size_t done = MIN(mover->skip, bytes);
    (void)type;
    mover->skip -= done;
    while (done < bytes && mover->left > 0) {
        size_t wanted = MIN(bytes - done, mover->left);
        ssize_t moved = mover->writes
                            ? pwrite(mover->descriptor, mover->bytes, wanted, offset + (off_t)done)
                            : pread(mover->descriptor, mover->bytes, wanted, offset + (off_t)done);
        if (moved <= 0) {
            mover->problem = moved < 0 ? errno : 0; /* zero is the end of the file */
            return false;
        }
        done += (size_t)moved;
        mover->bytes += moved;
        mover->left -= (size_t)moved;
    }
    return mover->left > 0;
}

static void move(const file_t *file, MPI_Offset offset, mover_t *mover)
{
    const datatype_t *tile = file->filetype;
    MPI_Count start = offset * file->etype->size;
    if (tile->size > 0 && mover->left > 0) {
        mover->skip = (size_t)(start % tile->size);
        datatype_walk(tile, (MPI_Count)(mover->skip + mover->left) / tile->size + 1,
                      (MPI_Aint)(file->origin + start / tile->size * datatype_extent(tile)),
                      &mover->visitor);
    }
}

static int access_file(MPI_File fh, int flags, MPI_Offset offset, const void *address, int count,
                       MPI_Datatype datatype, MPI_Status *status)
{
    USE_FILE(file, fh);
    bool writes = (flags & WRITES) != 0;
    buffer_t buffer;
    TRY(buffer_describe(address, count, datatype, &buffer));
    REQUIRE(offset >= 0 || offset == AT_POSITION, MPI_ERR_ARG, "the offset is negative");
    REQUIRE((file->mode & (writes ? MPI_MODE_RDONLY : MPI_MODE_WRONLY)) == 0, MPI_ERR_ACCESS,
            "'%s' is not open for %s", file->path, writes ? "writing" : "reading");
    thread_sync();
    buffer_open(&buffer, writes);
    mover_t mover = {
        {move_block, false}, file->descriptor, writes, buffer.bytes, 0, buffer.size, 0};
    move(file, offset == AT_POSITION ? file->position : offset, &mover);
    size_t moved = buffer.size - mover.left;
    buffer_close(&buffer, writes ? 0 : moved);
    file->position += offset == AT_POSITION ? (MPI_Offset)moved / file->etype->size : 0;
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, moved);
    TRY((flags & TOGETHER) != 0 ? MPI_Barrier(file->comm->handle) : MPI_SUCCESS);
    return mover.problem == 0 ? MPI_SUCCESS : file_raise(mover.problem, file->path);
}

static int start_access(MPI_File fh, int flags, MPI_Offset offset, const void *address, int count,
                        MPI_Datatype datatype, MPI_Request *request)
{
    USE_FILE(file, fh);
    REQUIRE_POINTER(request);
    MPI_Status status = {0};
    TRY(access_file(fh, flags, offset, address, count, datatype, &status));
    *request = request_of_status(&status);
    return MPI_SUCCESS;
}

/* Each comes in two forms: at the file's position, and at an offset. */
#define DEFINE_ACCESS(at_position, at_offset, qualifier, flags, perform, last, last_name)          \
    int at_position(MPI_File fh, qualifier void *buf, int count, MPI_Datatype datatype, last)      \
    {                                                                                              \
        ENTER();                                                                                   \
        return perform(fh, flags, AT_POSITION, buf, count, datatype, last_name);                   \
    }                                                                                              \
    int at_offset(MPI_File fh, MPI_Offset offset, qualifier void *buf, int count,                  \
                  MPI_Datatype datatype, last)                                                     \
    {                                                                                              \
        ENTER();                                                                                   \
        return perform(fh, flags, offset, buf, count, datatype, last_name);                        \
    }

DEFINE_ACCESS(MPI_File_read, MPI_File_read_at, , READS, access_file, MPI_Status *status, status)
DEFINE_ACCESS(MPI_File_write, MPI_File_write_at, const, WRITES, access_file, MPI_Status *status,
              status)
DEFINE_ACCESS(MPI_File_read_all, MPI_File_read_at_all, , READS | TOGETHER, access_file,
              MPI_Status *status, status)
DEFINE_ACCESS(MPI_File_write_all, MPI_File_write_at_all, const, WRITES | TOGETHER, access_file,
              MPI_Status *status, status)
DEFINE_ACCESS(MPI_File_iread, MPI_File_iread_at, , READS, start_access, MPI_Request *request,
              request)
DEFINE_ACCESS(MPI_File_iwrite, MPI_File_iwrite_at, const, WRITES, start_access,
              MPI_Request *request, request)

typedef struct measurer {
    visitor_t visitor;
    MPI_Offset end;
    MPI_Count bytes;
} measurer_t;

static bool measure_block(visitor_t *visitor, MPI_Aint offset, size_t bytes, const datatype_t *type)
{
    measurer_t *measurer = CONTAINER_OF(visitor, measurer_t, visitor);
    (void)type;
    measurer->bytes += CLAMP(measurer->end - offset, 0, (MPI_Count)bytes);
    return offset < measurer->end;
}

int file_end_position(const file_t *file, MPI_Offset *position)
{
    const datatype_t *tile = file->filetype;
    struct stat status;
    thread_sync();
    TRY(fstat(file->descriptor, &status) == 0 ? MPI_SUCCESS : file_raise(errno, file->path));
    measurer_t measurer = {{measure_block, false}, status.st_size, 0};
    if (tile->size > 0) {
        datatype_walk(tile, status.st_size / datatype_extent(tile) + 1, (MPI_Aint)file->origin,
                      &measurer.visitor);
    }
    *position = (measurer.bytes + file->etype->size - 1) / file->etype->size;
    return MPI_SUCCESS;
}
