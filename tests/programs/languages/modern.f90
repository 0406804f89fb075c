! The mpi module: sentinels, indices from one, strings, callbacks, and each rank's own units.
module operations
  implicit none
  integer :: rank
contains
  subroutine keep_left(left, right, count, datatype)
    integer :: count, datatype, left(count), right(count)
    if (datatype /= 0) right = left
  end subroutine
end module

program modern
  use mpi
  use operations
  implicit none
  integer :: error, ranks, total, first, op, which, length, key, copy, input, outcome
  integer :: requests(2), status(MPI_STATUS_SIZE)
  integer(kind=MPI_ADDRESS_KIND) :: value
  character(len=MPI_MAX_OBJECT_NAME) :: name
  logical :: found
  real :: cpu

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  open (10, file='unit'//achar(iachar('0') + rank))
  read (*, *, iostat=outcome) input
  if ((outcome == 0) .neqv. (rank == 0)) error stop 1

  total = rank
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (total /= ranks*(ranks - 1)/2) error stop 2
  write (10, '(I1)') rank

  call MPI_Op_create(keep_left, .false., op, error)
  call MPI_Allreduce(rank + 7, first, 1, MPI_INTEGER, op, MPI_COMM_WORLD, error)
  if (first /= 7) error stop 3

  requests(1) = MPI_REQUEST_NULL
  call MPI_Irecv(first, 1, MPI_INTEGER, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, requests(2), error)
  call MPI_Send(rank, 1, MPI_INTEGER, mod(rank + 1, ranks), 4, MPI_COMM_WORLD, error)
  call MPI_Waitany(2, requests, which, status, error)
  if (which /= 2 .or. status(MPI_SOURCE) /= first) error stop 4
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)

  value = 42
  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, value, error)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, key, value, error)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
  value = 0
  call MPI_Comm_get_attr(copy, key, value, found, error)
  if (.not. found .or. value /= 42) error stop 5
  call MPI_Comm_set_name(copy, 'a copy  ', error)
  call MPI_Comm_get_name(copy, name, length, error)
  if (name /= 'a copy' .or. length /= 6) error stop 6

  call sleep(100)
  call cpu_time(cpu)
  if (abs(cpu - 100) > 1 .or. abs(MPI_Wtime() - 100) > 1) error stop 7
  call MPI_Finalize(error)
  if (rank == 0) print '(A)', 'all well'
end program
