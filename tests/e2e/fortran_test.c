/* MPI's three interfaces for Fortran. */
#include "tests/harness/commands.h"

#define EXEC "orrery exec -p t3e -n 4 "
#define FOLDER "$SOURCE/tests/programs/fortran/"

static void check_runs_well(const char *name)
{
    ran_t ran = shell("orrery-fc " FOLDER "%s.f90 && " EXEC "./a.out", name);
    CHECK_TEXT(ran.out, "all well\n");
    CHECK_EQUAL(ran.status, 0);
}

UNLESS_SANITIZED(mpi_f08_converts_each_kind_of_argument)
{
    check_runs_well("calls");
}

UNLESS_SANITIZED(array_sections_act_as_contiguous_copies)
{
    check_runs_well("sections");
}

UNLESS_SANITIZED(attributes_and_ignored_statuses_cross_languages)
{
    ran_t ran = shell("orrery-fc " FOLDER "crossing.c " FOLDER "crossing.f90 && " EXEC "./a.out");
    CHECK_TEXT(ran.out, "");
    CHECK_EQUAL(ran.status, 0);
}

UNLESS_SANITIZED(the_mpi_module_takes_both_forms_of_address_and_any_sequence_for_an_array)
{
    write_text("good.f90", "use mpi\nuse iso_c_binding\ntype(c_ptr) :: memory\n"
                           "integer(MPI_ADDRESS_KIND) :: number\n"
                           "integer :: requests(2, 2), statuses(2 * MPI_STATUS_SIZE)\n"
                           "call MPI_Init(ierror)\n"
                           "call MPI_Alloc_mem(8_8, MPI_INFO_NULL, memory, ierror)\n"
                           "call PMPI_Alloc_mem(8_8, MPI_INFO_NULL, number, ierror)\n"
                           "requests = MPI_REQUEST_NULL\n"
                           "call MPI_Waitall(2, requests(1, 2), statuses, ierror)\n"
                           "call MPI_Sizeof(number, length, ierror)\n"
                           "call MPI_Finalize(ierror)\n"
                           "if (c_associated(memory) .and. number /= 0) stop length\nend\n");
    CHECK_EQUAL(shell("orrery-fc good.f90 && " EXEC "./a.out").status, 8);
}

TEST(the_mpi_module_checks_types)
{
    write_text("bad.f90", "use mpi\ncall MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)\nend\n");
    CHECK_HAS(shell("LC_ALL=C orrery-fc -c bad.f90").err, "Type mismatch in argument 'rank'");
}

UNLESS_SANITIZED(the_header_suits_both_forms_and_any_spelling_of_symbols)
{
    write_text("p.f", "      implicit none\n      include 'mpif.h'\n      integer n, e\n"
                      "      call MPI_Init(e)\n      n = 1\n"
                      "      call MPI_Allreduce(MPI_IN_PLACE, n, 1, MPI_INTEGER,               &\n"
                      "     &                   MPI_SUM, MPI_COMM_WORLD, e)\n"
                      "      call PMPI_Finalize(e)\n      if (n == 4) stop 7\n      end\n");
    CHECK_TEXT(shell("orrery-fc -fsyntax-only -ffree-form -std=f2008 -Wall p.f").err, "");
    ran_t ran =
        shell("orrery-fc -std=f2008 -Wall -Werror -fsecond-underscore p.f && " EXEC "./a.out");
    CHECK_EQUAL(ran.status, 7);
    CHECK_EQUAL(shell("orrery-fc -fno-underscoring p.f && " EXEC "./a.out").status, 7);
}
