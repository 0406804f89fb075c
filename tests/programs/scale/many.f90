! Each rank's runtime is its own, even when there are more ranks than the C library has thread keys.
program many
  use mpi
  implicit none
  integer :: error, rank, seeds, again
  integer, allocatable :: seed(:)
  real :: first, second
  character(len=12) :: text

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call random_seed(size=seeds)
  allocate (seed(seeds), source=rank)
  call random_seed(put=seed)
  call random_number(first)
  call random_seed(put=seed)
  write (text, '(I0)') rank
  again = 1
  call MPI_Allreduce(MPI_IN_PLACE, again, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print '(I0)', again
  call random_number(second)
  read (text, *) again
  if (abs(first - second) > 0 .or. again /= rank) error stop 1
  call MPI_Finalize(error)
end program
