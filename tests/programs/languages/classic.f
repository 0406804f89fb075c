c     Fixed form with mpif.h; a STOP ends only its own rank.
      program classic
      implicit none
      include 'mpif.h'
      integer rank, total, ierr
      call mpi_init(ierr)
      call mpi_comm_rank(MPI_COMM_WORLD, rank, ierr)
      call mpi_reduce(rank, total, 1, MPI_INTEGER, MPI_SUM, 3,
     &                MPI_COMM_WORLD, ierr)
      call mpi_finalize(ierr)
      if (rank .eq. 2) stop 3
      if (rank .ne. 3) stop
      call sleep(1)
      write (*, '(I2)') total
      end
