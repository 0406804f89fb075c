! Fortran's side of crossing.c.
subroutine set_wide(key, value)
  use mpi
  integer(MPI_ADDRESS_KIND) :: value
  call MPI_Comm_set_attr(MPI_COMM_WORLD, comm_keyval=key, attribute_val=value, ierror=ierror)
end

subroutine set_narrow(key, number)
  include 'mpif.h'
  call MPI_Attr_put(MPI_COMM_WORLD, key, number, ierror)
end

function get_wide(comm, key)
  use mpi_f08, only: MPI_ADDRESS_KIND, MPI_Comm, MPI_Comm_get_attr
  integer(MPI_ADDRESS_KIND) :: get_wide
  type(MPI_Comm) :: comm
  logical :: found
  call MPI_Comm_get_attr(comm, key, get_wide, found)
end

integer function get_narrow(comm, key)
  integer :: comm
  logical :: found
  call MPI_Attr_get(comm, key, get_narrow, found, ierror)
end

subroutine multiply(comm, key, factor, old, new, keep, ierror)
  use mpi, only: MPI_COMM_NULL, MPI_KEYVAL_INVALID
  integer :: comm
  integer(8) :: factor, old, new
  logical :: keep
  new = factor*old
  keep = comm /= MPI_COMM_NULL .and. key /= MPI_KEYVAL_INVALID
  ierror = 0
end

integer function doubling_key()
  include 'mpif.h'
  external multiply
  call MPI_Comm_create_keyval(multiply, MPI_COMM_NULL_DELETE_FN, doubling_key, 2_8, ierror)
end

integer function fortrans_tag_limit()
  include 'mpif.h'
  integer :: get_narrow
  fortrans_tag_limit = get_narrow(MPI_COMM_WORLD, MPI_TAG_UB)
end

subroutine pass_ignored_statuses(check)
  use mpi_f08, only: modern => MPI_STATUS_IGNORE
  include 'mpif.h'
  call check(MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE, modern)
end
