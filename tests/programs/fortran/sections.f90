! Array sections of seeded random shapes in mpi_f08, against Fortran's own assignment.
program sections
  use mpi_f08
  implicit none
  integer, parameter :: n = 7
  integer, target, asynchronous :: source(n, n, n), sink(n, n, n)
  integer, pointer, asynchronous :: from(:, :, :), to(:, :, :)
  integer, allocatable :: theirs(:), wanted(:)
  integer :: rank, ranks, left, right, round, way, seed = 1, i
  type(MPI_Win) :: window
  integer, target :: exposed(n**3)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  left = modulo(rank - 1, ranks)
  right = modulo(rank + 1, ranks)
  exposed = [(i + 1000*rank, i=1, n**3)]
  source = reshape(exposed, shape(source))
  call MPI_Win_create(exposed, 4_MPI_ADDRESS_KIND*n**3, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window)

  do round = 1, 30
    do way = 1, 7
      call choose(source, from)
      call choose(sink, to)
      sink = -1
      theirs = pack(from, .true.) + 1000*(left - rank)
      wanted = pack(to, .true.)
      call move(way, 1 + draw(min(size(from), size(to))))
      if (any(pack(to, .true.) /= wanted) .or. count(sink /= -1) /= count(wanted /= -1)) then
        error stop way
      end if
    end do
  end do
  call check_partitions()
  call check_errors()
  call MPI_Win_free(window)
  call MPI_Finalize()
  if (rank == 0) print '(A)', 'all well'

contains

  integer function draw(limit)
    integer, intent(in) :: limit
    seed = mod(seed*1103 + 12345, 65521)
    draw = mod(seed, limit)
  end function

  subroutine choose(whole, part)
    integer, target, asynchronous :: whole(:, :, :)
    integer, pointer, asynchronous :: part(:, :, :)
    integer :: first(3), last(3), step(3), d
    do d = 1, 3
      first(d) = merge(1, 1 + draw(n), draw(2) == 0)
      last(d) = merge(n, 1 + draw(n), draw(2) == 0)
      step(d) = sign(1 + draw(2), last(d) - first(d))
    end do
    part => whole(first(1):last(1):step(1), first(2):last(2):step(2), first(3):last(3):step(3))
  end subroutine

  subroutine move(way, items)
    integer, intent(in) :: way, items
    type(MPI_Request) :: requests(2)
    type(MPI_Datatype) :: alternate
    type(MPI_Status) :: status
    integer :: got, again
    wanted(:items) = theirs(:items)
    select case (way)
    case (1)
      call MPI_Irecv(to, size(to), MPI_INTEGER, left, 0, MPI_COMM_WORLD, requests(1))
      call MPI_Send(from, items, MPI_INTEGER, right, 0, MPI_COMM_WORLD)
      call MPI_Wait(requests(1), status)
      call MPI_Get_count(status, MPI_INTEGER, got)
      if (got /= items) error stop 'count'
    case (2) ! a datatype with gaps of its own
      call MPI_Type_vector((items + 1)/2, 1, 2, MPI_INTEGER, alternate)
      call MPI_Type_commit(alternate)
      call MPI_Irecv(to, 1, alternate, left, 0, MPI_COMM_WORLD, requests(1))
      call MPI_Isend(from, 1, alternate, right, 0, MPI_COMM_WORLD, requests(2))
      call MPI_Type_free(alternate)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
      wanted(2:items:2) = -1
    case (3) ! elements that the section's gaps cut in two
      call MPI_Irecv(to, items/2, MPI_INTEGER8, left, 0, MPI_COMM_WORLD, requests(1))
      call MPI_Send(from, int(items/2, MPI_COUNT_KIND), MPI_INTEGER8, right, 0, MPI_COMM_WORLD)
      call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
      wanted(items/2*2 + 1:) = -1
    case (4)
      call MPI_Win_fence(0, window)
      call MPI_Get(to, items, MPI_INTEGER, left, 0_MPI_ADDRESS_KIND, items, MPI_INTEGER, window)
      call MPI_Win_fence(0, window)
      wanted(:items) = [(i + 1000*left, i=1, items)]
    case (5)
      call MPI_Sendrecv(from, items, MPI_INTEGER, right, 0, to, items, MPI_INTEGER, left, 0, &
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    case (6) ! the program may use the rest of the section meanwhile
      call MPI_Iallreduce(from, to, items, MPI_INTEGER, MPI_MIN, MPI_COMM_WORLD, requests(1))
      wanted(:items) = theirs(:items) - 1000*left
      if (items < size(to)) then
        to(size(to, 1), size(to, 2), size(to, 3)) = 5
        wanted(size(to)) = 5
      end if
      call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
    case (7) ! each start reads the section anew
      call MPI_Allreduce_init(MPI_IN_PLACE, to, size(to), MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, &
                              MPI_INFO_NULL, requests(1))
      do again = 1, 2
        to = again
        call MPI_Start(requests(1))
        call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
      end do
      call MPI_Request_free(requests(1))
      wanted = 2*ranks
    end select
  end subroutine

  subroutine check_partitions()
    type(MPI_Request) :: requests(2)
    call MPI_Precv_init(sink(2, 1:6:2, 1), 1, 3_MPI_COUNT_KIND, MPI_INTEGER, left, 0, &
                        MPI_COMM_WORLD, MPI_INFO_NULL, requests(1))
    call MPI_Psend_init(source(1, 1, 6:1:-2), 3, 1_MPI_COUNT_KIND, MPI_INTEGER, right, 0, &
                        MPI_COMM_WORLD, MPI_INFO_NULL, requests(2))
    call MPI_Startall(2, requests)
    source(1, 1, 6:1:-2) = [11, 12, 13]
    call MPI_Pready_range(0, 2, requests(2))
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    if (any(sink(2, 1:6:2, 1) /= [11, 12, 13])) error stop 'partitions'
  end subroutine

  subroutine check_errors()
    integer :: code
    type(MPI_Comm) :: lenient
    call MPI_Comm_dup(MPI_COMM_WORLD, lenient)
    call MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN)
    call MPI_Send(source(1, :, 1), n + 1, MPI_INTEGER, right, 0, lenient, code)
    if (code /= MPI_ERR_COUNT) error stop 'too many'
    call MPI_Comm_attach_buffer(lenient, sink(1, :, :), 4*n*n, code)
    if (code /= MPI_ERR_BUFFER) error stop 'gaps'
  end subroutine
end program
