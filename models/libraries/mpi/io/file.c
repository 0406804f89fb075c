/* Opening and closing files, and their properties. */
#include "models/libraries/mpi/io/file.h"

#include "models/libraries/mpi/core/info.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

file_t *file_find(int handle)
{
    file_t *file = handle_object(HANDLE_FILE, handle);
    error_route_to(handle, file != NULL ? file->errors : mpi_self()->file_errors);
    return file;
}

int file_raise(int number, const char *path)
{
    static const int classes[][2] = {
        {ENOENT, MPI_ERR_NO_SUCH_FILE}, {EEXIST, MPI_ERR_FILE_EXISTS},   {EACCES, MPI_ERR_ACCESS},
        {ENOSPC, MPI_ERR_NO_SPACE},     {EDQUOT, MPI_ERR_QUOTA},         {EROFS, MPI_ERR_READ_ONLY},
        {EISDIR, MPI_ERR_BAD_FILE},     {ENAMETOOLONG, MPI_ERR_BAD_FILE}};
    int error_class = MPI_ERR_IO;
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        error_class = classes[i][0] == number ? classes[i][1] : error_class;
    }
    return RAISE(error_class, "'%s': %s", path, g_strerror(number));
}

static int check_mode(int mode)
{
    int access = mode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR);
    REQUIRE(access == MPI_MODE_RDONLY || access == MPI_MODE_WRONLY || access == MPI_MODE_RDWR,
            MPI_ERR_AMODE,
            "give exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR");
    REQUIRE(access != MPI_MODE_RDONLY || (mode & (MPI_MODE_CREATE | MPI_MODE_EXCL)) == 0,
            MPI_ERR_AMODE, "a file that is only read cannot be created");
    return MPI_SUCCESS;
}

/* Ranks share the process, so one descriptor serves them all, however many they are. */
static int open_together(const comm_t *comm, const char *path, int mode, int *descriptor)
{
    int flags = (mode & MPI_MODE_RDONLY) ? O_RDONLY : (mode & MPI_MODE_WRONLY) ? O_WRONLY : O_RDWR;
    flags |= (mode & MPI_MODE_CREATE) ? O_CREAT | ((mode & MPI_MODE_EXCL) ? O_EXCL : 0) : 0;
    int outcome = 0;
    if (comm->local->rank == 0) {
        outcome = open(path, flags | O_CLOEXEC, 0666);
        outcome = outcome >= 0 ? outcome : -errno;
    }
    TRY(MPI_Bcast(&outcome, 1, MPI_INT, 0, comm->handle));
    *descriptor = outcome;
    return outcome >= 0 ? MPI_SUCCESS : file_raise(-outcome, path);
}

int MPI_File_open(MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh)
{
    ENTER();
    error_route_to(0, mpi_self()->file_errors);
    USE_COMM(parent, comm);
    (void)info;
    REQUIRE_POINTER(fh);
    *fh = MPI_FILE_NULL;
    REQUIRE_INTRA(parent);
    TRY(check_mode(amode));
    file_t file = {.errors = mpi_self()->file_errors, .mode = amode};
    file.etype = file.filetype = datatype_find(MPI_BYTE);
    TRY(comm_duplicate_privately(parent, &file.comm));
    int code = open_together(file.comm, filename, amode, &file.descriptor);
    if (code != MPI_SUCCESS) {
        MPI_Comm_free(&(MPI_Comm){file.comm->handle});
        return code;
    }
    file.path = g_canonicalize_filename(filename, NULL);
    *fh = MPI_File_f2c(handle_new(HANDLE_FILE, g_memdup2(&file, sizeof file)));
    if ((amode & MPI_MODE_APPEND) != 0) {
        TRY(MPI_File_seek(*fh, 0, MPI_SEEK_END));
        return MPI_Barrier(file.comm->handle); /* every rank sees the same end */
    }
    return MPI_SUCCESS;
}

/* Rank 0 has done something for all, with this errno as its outcome. */
static int share_outcome(const file_t *file, int number)
{
    TRY(MPI_Bcast(&number, 1, MPI_INT, 0, file->comm->handle));
    return number == 0 ? MPI_SUCCESS : file_raise(number, file->path);
}

int MPI_File_close(MPI_File *fh)
{
    ENTER();
    REQUIRE_POINTER(fh);
    USE_FILE(file, *fh);
    TRY(MPI_Barrier(file->comm->handle));
    bool has_failed = file->comm->local->rank == 0 &&
                      (close(file->descriptor) != 0 ||
                       ((file->mode & MPI_MODE_DELETE_ON_CLOSE) && unlink(file->path) != 0));
    int code = share_outcome(file, has_failed ? errno : 0);
    MPI_Comm_free(&(MPI_Comm){file->comm->handle});
    datatype_release(file->etype);
    datatype_release(file->filetype);
    g_free(file->path);
    g_free(file);
    hints_forget(MPI_File_c2f(*fh));
    handle_free(MPI_File_c2f(*fh));
    *fh = MPI_FILE_NULL;
    return code;
}

int MPI_File_delete(const char *filename, MPI_Info info)
{
    ENTER();
    error_route_to(0, mpi_self()->file_errors);
    (void)info;
    thread_sync();
    return unlink(filename) == 0 ? MPI_SUCCESS : file_raise(errno, filename);
}

/* A write is seen by all ranks at once, so only the meeting is left to do. */
int MPI_File_sync(MPI_File fh)
{
    ENTER();
    USE_FILE(file, fh);
    return MPI_Barrier(file->comm->handle);
}

int MPI_File_get_size(MPI_File fh, MPI_Offset *size)
{
    ENTER();
    USE_FILE(file, fh);
    REQUIRE_POINTER(size);
    struct stat status;
    thread_sync();
    TRY(fstat(file->descriptor, &status) == 0 ? MPI_SUCCESS : file_raise(errno, file->path));
    *size = status.st_size;
    return MPI_SUCCESS;
}

static int resize(MPI_File fh, MPI_Offset size, bool may_shrink)
{
    USE_FILE(file, fh);
    MPI_Offset now = 0;
    REQUIRE(size >= 0, MPI_ERR_ARG, "the size is negative");
    TRY(MPI_Barrier(file->comm->handle));
    TRY(MPI_File_get_size(fh, &now));
    bool has_failed = file->comm->local->rank == 0 && (may_shrink || size > now) &&
                      ftruncate(file->descriptor, size) != 0;
    return share_outcome(file, has_failed ? errno : 0);
}

int MPI_File_set_size(MPI_File fh, MPI_Offset size)
{
    ENTER();
    return resize(fh, size, true);
}

int MPI_File_preallocate(MPI_File fh, MPI_Offset size)
{
    ENTER();
    return resize(fh, size, false);
}

int MPI_File_get_amode(MPI_File fh, int *amode)
{
    ENTER();
    USE_FILE(file, fh);
    REQUIRE_POINTER(amode);
    *amode = file->mode;
    return MPI_SUCCESS;
}

int MPI_File_get_group(MPI_File fh, MPI_Group *group)
{
    ENTER();
    USE_FILE(file, fh);
    return MPI_Comm_group(file->comm->handle, group);
}

/* Every access is atomic here, whatever is asked for. */
int MPI_File_set_atomicity(MPI_File fh, int flag)
{
    ENTER();
    USE_FILE(file, fh);
    file->is_atomic = flag != 0;
    return MPI_SUCCESS;
}

int MPI_File_get_atomicity(MPI_File fh, int *flag)
{
    ENTER();
    USE_FILE(file, fh);
    REQUIRE_POINTER(flag);
    *flag = file->is_atomic;
    return MPI_SUCCESS;
}

int MPI_File_set_view(MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,
                      const char *datarep, MPI_Info info)
{
    ENTER();
    USE_FILE(file, fh);
    USE_TYPE(unit, etype);
    USE_TYPE(tile, filetype);
    (void)info;
    REQUIRE(
        g_ascii_strcasecmp(datarep, "native") == 0 || g_ascii_strcasecmp(datarep, "internal") == 0,
        MPI_ERR_UNSUPPORTED_DATAREP, "files can be only 'native' or 'internal', not '%s'", datarep);
    REQUIRE(disp >= 0, MPI_ERR_ARG, "the displacement is negative");
    REQUIRE(unit->size > 0 && tile->size % unit->size == 0 &&
                (tile->size == 0 || datatype_extent(tile) > 0),
            MPI_ERR_TYPE, "the filetype must be made of etypes, and have an extent");
    datatype_release(file->etype);
    datatype_release(file->filetype);
    file->etype = datatype_hold(unit);
    file->filetype = datatype_hold(tile);
    file->origin = disp;
    file->position = 0;
    return MPI_Barrier(file->comm->handle);
}

int MPI_File_seek(MPI_File fh, MPI_Offset offset, int whence)
{
    ENTER();
    USE_FILE(file, fh);
    MPI_Offset base = whence == MPI_SEEK_CUR ? file->position : 0;
    REQUIRE(whence >= MPI_SEEK_SET && whence <= MPI_SEEK_END, MPI_ERR_ARG,
            "whence is not an MPI_SEEK_ value");
    TRY(whence == MPI_SEEK_END ? file_end_position(file, &base) : MPI_SUCCESS);
    REQUIRE(base + offset >= 0, MPI_ERR_ARG, "that is before the start of the view");
    file->position = base + offset;
    return MPI_SUCCESS;
}

int MPI_File_get_position(MPI_File fh, MPI_Offset *offset)
{
    ENTER();
    USE_FILE(file, fh);
    REQUIRE_POINTER(offset);
    *offset = file->position;
    return MPI_SUCCESS;
}
