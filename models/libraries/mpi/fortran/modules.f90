! The modules mpi and mpi_f08. The build writes the included files, from functions.txt and mpi.h.
!
! These only declare. Everything is defined in C, under the symbols that programs built with MPICH
! use. A symbol holds the name of its module, so the inner modules have the names of MPICH's.

module mpi_f08_types
  use, intrinsic :: iso_c_binding, only: c_int
  private :: c_int

  include 'mpi_f08_types.inc'

  type, bind(C) :: MPI_Status
    integer(c_int) :: count_lo, count_hi_and_cancelled
    integer(c_int) :: MPI_SOURCE, MPI_TAG, MPI_ERROR
  end type

  interface MPI_Sizeof
    subroutine MPI_Sizeof_f08ts(x, size, ierror)
      type(*), intent(in) :: x(..)
      integer, intent(out) :: size
      integer, optional, intent(out) :: ierror
    end subroutine
  end interface
end module

module mpi
  use, intrinsic :: iso_c_binding, only: c_ptr
  use mpi_f08_types
  private :: c_ptr

  include 'mpi_constants.inc'
  include 'mpi_procedures.inc'

  interface
    subroutine MPI_F_sync_reg(buf)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: buf
      type(*) :: buf(*)
    end subroutine
  end interface
end module

module mpi_f08_compile_constants
  use mpi_f08_types

  include 'mpi_f08_constants.inc'
  logical, parameter :: MPI_SUBARRAYS_SUPPORTED = .true., MPI_ASYNC_PROTECTS_NONBLOCKING = .true.
end module

module mpi_f08_link_constants
  use, intrinsic :: iso_c_binding, only: c_int
  use mpi_f08_types
  private :: c_int

  integer(c_int), target, bind(C, name='MPIR_F08_MPI_BOTTOM') :: MPI_BOTTOM
  integer(c_int), target, bind(C, name='MPIR_F08_MPI_IN_PLACE') :: MPI_IN_PLACE
  type(MPI_Status), target, bind(C, name='MPIR_F08_MPI_STATUS_IGNORE_OBJ') :: MPI_STATUS_IGNORE
  type(MPI_Status), target, bind(C, name='MPIR_F08_MPI_STATUSES_IGNORE_OBJ') :: MPI_STATUSES_IGNORE(1)
  integer, target :: MPI_BUFFER_AUTOMATIC(1), MPI_ERRCODES_IGNORE(1)
  integer, target :: MPI_UNWEIGHTED(1), MPI_WEIGHTS_EMPTY(1)
  character, target :: MPI_ARGV_NULL(1), MPI_ARGVS_NULL(1, 1)
end module

module mpi_f08
  use, intrinsic :: iso_c_binding, only: c_ptr
  use mpi_f08_compile_constants
  use mpi_f08_link_constants

  abstract interface
    include 'mpi_f08_callbacks.inc'
  end interface

  procedure(MPI_Comm_copy_attr_function) :: MPI_COMM_DUP_FN, MPI_COMM_NULL_COPY_FN
  procedure(MPI_Type_copy_attr_function) :: MPI_TYPE_DUP_FN, MPI_TYPE_NULL_COPY_FN
  procedure(MPI_Win_copy_attr_function) :: MPI_WIN_DUP_FN, MPI_WIN_NULL_COPY_FN
  procedure(MPI_Comm_delete_attr_function) :: MPI_COMM_NULL_DELETE_FN
  procedure(MPI_Type_delete_attr_function) :: MPI_TYPE_NULL_DELETE_FN
  procedure(MPI_Win_delete_attr_function) :: MPI_WIN_NULL_DELETE_FN
  procedure(MPI_Datarep_conversion_function) :: MPI_CONVERSION_FN_NULL
  procedure(MPI_Datarep_conversion_function_c) :: MPI_CONVERSION_FN_NULL_C

  include 'mpi_f08_procedures.inc'

  interface MPI_F_sync_reg
    subroutine MPI_F_sync_reg_f08ts(buf, ierror)
      type(*), asynchronous :: buf(..)
      integer, optional, intent(out) :: ierror
    end subroutine
  end interface
end module
