! mpi_f08: keywords, handles, sentinels, strings, statuses, memory and each kind of callback.
module callbacks
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  integer :: last_error = 0
contains
  subroutine keep_left(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer(MPI_COUNT_KIND) :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: left(:), right(:)
    call c_f_pointer(invec, left, [len])
    call c_f_pointer(inoutvec, right, [len])
    if (datatype == MPI_INTEGER) right = left
  end subroutine

  subroutine note_error(file, code)
    type(MPI_File) :: file
    integer :: code
    if (file /= MPI_FILE_NULL) last_error = code
  end subroutine

  subroutine query(state, status, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    type(MPI_Status) :: status
    integer :: ierror
    status%MPI_TAG = int(state)
    ierror = MPI_SUCCESS
  end subroutine

  subroutine release(state, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: ierror
    state = 0
    ierror = MPI_SUCCESS
  end subroutine

  subroutine cancel(state, complete, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    logical :: complete
    integer :: ierror
    if (.not. complete) state = state + 1
    ierror = MPI_SUCCESS
  end subroutine

  subroutine add_state(userbuf, datatype, count, filebuf, position, state, ierror)
    type(c_ptr), value :: userbuf, filebuf
    type(MPI_Datatype) :: datatype
    integer :: count, ierror
    integer(MPI_OFFSET_KIND) :: position
    integer(MPI_ADDRESS_KIND) :: state
    integer, pointer :: given(:), stored(:)
    call c_f_pointer(userbuf, given, [position + count])
    call c_f_pointer(filebuf, stored, [count])
    stored = given(position + 1:) + int(state)
    ierror = merge(MPI_SUCCESS, MPI_ERR_TYPE, datatype == MPI_INTEGER)
  end subroutine

  subroutine native_extent(datatype, extent, state, ierror)
    type(MPI_Datatype) :: datatype
    integer(MPI_ADDRESS_KIND) :: extent, state, lower
    integer :: ierror
    call MPI_Type_get_extent(datatype, lower, extent, ierror)
    if (state == 0) ierror = MPI_ERR_ARG
  end subroutine
end module

program calls
  use callbacks
  implicit none
  integer :: rank

  call MPI_Init()
  call MPI_Comm_rank(rank=rank, comm=MPI_COMM_WORLD)
  call check_handles()
  call check_sentinels()
  call check_strings()
  call check_callbacks()
  if (rank == 0) call check_representation()
  call PMPI_Finalize()
  if (rank == 0) print '(A)', 'all well'

contains

  subroutine check_handles()
    class(*), allocatable :: boxed, copy
    integer :: bytes
    if (any(([MPI_COMM_SELF, MPI_COMM_WORLD] == MPI_COMM_WORLD) .neqv. [.false., .true.])) error stop 1
    allocate (boxed, source=MPI_COMM_SELF)
    allocate (copy, source=boxed)
    if (transfer(copy, MPI_COMM_NULL) /= MPI_COMM_SELF .or. .not. same_type_as(copy, boxed)) error stop 2
    call MPI_Sizeof(reshape([(0d0, 1d0)], [1, 1]), bytes)
    if (bytes /= 16) error stop 3
  end subroutine

  subroutine check_sentinels()
    integer, target, asynchronous :: number
    integer :: sources, sinks, none(0)
    integer(MPI_ADDRESS_KIND) :: address
    type(MPI_Datatype) :: absolute
    type(MPI_Comm) :: graph
    type(c_ptr) :: detached
    logical :: is_weighted
    number = rank + 40
    call MPI_Get_address(number, address)
    call MPI_Type_create_hindexed(1, [1], [address], MPI_INTEGER, absolute)
    call MPI_Type_commit(absolute)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 2, MPI_COMM_WORLD)
    call MPI_F_sync_reg(number)
    if (number /= 42) error stop 4

    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 0, none, MPI_UNWEIGHTED, 0, none, &
                                        MPI_UNWEIGHTED, MPI_INFO_NULL, .false., graph)
    call MPI_Dist_graph_neighbors_count(graph, sources, sinks, is_weighted)
    if (is_weighted) error stop 5

    call MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0)
    call MPI_Bsend(rank, 1, MPI_INTEGER, rank, 0, MPI_COMM_WORLD)
    call MPI_Recv(number, 1, MPI_INTEGER, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Buffer_detach(detached, sinks)
    if (number /= rank .or. .not. c_associated(detached, c_loc(MPI_BUFFER_AUTOMATIC))) error stop 6
  end subroutine

  subroutine check_strings()
    type(MPI_Info) :: info
    character(len=8) :: text
    character(len=MPI_MAX_OBJECT_NAME) :: name
    integer :: length
    logical :: found
    call MPI_Info_create(info)
    call MPI_Info_set(info, ' colour ', ' green ')
    length = 0
    call MPI_Info_get_string(info, 'colour', length, text, found)
    if (.not. found .or. length /= 5) error stop 7
    length = 3
    call MPI_Info_get_string(info, 'colour', length, text, found)
    if (text /= 'gre' .or. length /= 5) error stop 8
    call MPI_Comm_set_name(MPI_COMM_SELF, '  mine  ')
    call MPI_Comm_get_name(MPI_COMM_SELF, name, length)
    if (name /= '  mine' .or. length /= 6) error stop 9
  end subroutine

  subroutine check_callbacks()
    type(MPI_Op) :: op
    type(MPI_Errhandler) :: handler
    type(MPI_File) :: file
    type(MPI_Request) :: request
    type(MPI_Status) :: status
    integer(MPI_ADDRESS_KIND), volatile :: state
    integer :: first, classic(MPI_STATUS_SIZE)
    call MPI_Op_create_c(keep_left, .false., op)
    call MPI_Allreduce(rank + 7, first, 1_MPI_COUNT_KIND, MPI_INTEGER, op, MPI_COMM_WORLD)
    if (first /= 7) error stop 10

    call MPI_File_open(MPI_COMM_WORLD, 'data ', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file)
    call MPI_File_create_errhandler(note_error, handler)
    call MPI_File_set_errhandler(file, handler)
    call MPI_File_call_errhandler(file, MPI_ERR_IO)
    call MPI_File_close(file)
    if (last_error /= MPI_ERR_IO .or. file /= MPI_FILE_NULL) error stop 11

    state = 20
    call MPI_Grequest_start(query, release, cancel, state, request)
    call MPI_Cancel(request)
    call MPI_Grequest_complete(request)
    call MPI_Wait(request, status)
    call MPI_Status_f082f(status, classic)
    if (classic(MPI_TAG) /= 21 .or. state /= 0) error stop 12
  end subroutine

  subroutine check_representation()
    type(MPI_File) :: file
    integer, asynchronous :: numbers(4) = [1, 2, 3, 4]
    call MPI_Register_datarep('raised', MPI_CONVERSION_FN_NULL, add_state, native_extent, &
                              100_MPI_ADDRESS_KIND)
    call MPI_File_open(MPI_COMM_SELF, 'data', MPI_MODE_RDWR, MPI_INFO_NULL, file)
    call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'raised', MPI_INFO_NULL)
    call MPI_File_write(file, numbers, 2, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_read_at_all_begin(file, 0_MPI_OFFSET_KIND, numbers(4:1:-2), 2, MPI_INTEGER)
    call MPI_File_read_at_all_end(file, numbers(4:1:-2), MPI_STATUS_IGNORE)
    call MPI_File_close(file)
    if (any(numbers /= [1, 102, 3, 101])) error stop 13
  end subroutine
end program
