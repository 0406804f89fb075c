# What follows from SHMEM's C headers: the profiling names, and shmem.fh for Fortran.
set(shmem ${PROJECT_SOURCE_DIR}/models/libraries/shmem)

set(SHMEM_ALIASES ${CMAKE_CURRENT_BINARY_DIR}/shmem_aliases.ld)
add_custom_command(
  OUTPUT ${SHMEM_ALIASES}
  COMMAND ${CMAKE_C_COMPILER} -E -P -x c -I${shmem}/include -o ${SHMEM_ALIASES} ${shmem}/aliases.ld.in
  DEPENDS ${shmem}/aliases.ld.in ${shmem}/include/orrery_shmem_calls.h ${shmem}/include/orrery_shmem_types.h
  VERBATIM)

# Some programs declare the functions themselves, and others rely on the header. Both compile if
# the header declares each name as a generic one, for a function with a p in front.
function(orrery_shmem_function type arguments)
  foreach(name ${ARGN})
    string(APPEND functions "\n      INTERFACE SHMEM_${name}\n"
                            "        ${type} FUNCTION PSHMEM_${name}(${arguments})\n")
    if(arguments)
      string(APPEND functions "!GCC$ ATTRIBUTES NO_ARG_CHECK :: ${arguments}\n"
                              "          TYPE(*) ${arguments}\n")
    endif()
    string(APPEND functions "        END FUNCTION\n      END INTERFACE\n")
  endforeach()
  set(functions "${functions}" PARENT_SCOPE)
endfunction()

block()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shmem}/include/shmem.h)
  file(STRINGS ${shmem}/include/shmem.h lines REGEX "^#define SHMEM_(.*_VERSION|MAX_|CMP_|.*SYNC_|REDUCE_)")
  foreach(line ${lines})
    string(REGEX MATCH "(SHMEM_[A-Z_]+) ([0-9]+|SHMEM_[A-Z_]+)" match ${line})
    set(value ${CMAKE_MATCH_2})
    # Fortran's pSync is of integers, which may be half as long as C's longs.
    if(CMAKE_MATCH_1 STREQUAL SHMEM_SYNC_SIZE)
      math(EXPR value "2 * ${value}")
    endif()
    string(APPEND constants "      INTEGER ${CMAKE_MATCH_1}\n      PARAMETER (${CMAKE_MATCH_1} = ${value})\n")
  endforeach()

  orrery_shmem_function(INTEGER "" MY_PE N_PES)
  orrery_shmem_function(INTEGER A TEST_LOCK)
  orrery_shmem_function(INTEGER "A, B, C" SWAP)
  orrery_shmem_function(INTEGER*8 "A, B" PTR)
  orrery_shmem_function(LOGICAL A PE_ACCESSIBLE)
  orrery_shmem_function(LOGICAL "A, B" ADDR_ACCESSIBLE)
  foreach(bytes 4 8)
    orrery_shmem_function(INTEGER*${bytes} "A, B" INT${bytes}_FETCH INT${bytes}_FINC)
    orrery_shmem_function(INTEGER*${bytes} "A, B, C" INT${bytes}_SWAP INT${bytes}_FADD)
    orrery_shmem_function(INTEGER*${bytes} "A, B, C, D" INT${bytes}_CSWAP)
    orrery_shmem_function(REAL*${bytes} "A, B" REAL${bytes}_FETCH)
    orrery_shmem_function(REAL*${bytes} "A, B, C" REAL${bytes}_SWAP)
  endforeach()

  foreach(folder include/orrery include/orrery/mpp)
    configure_file(${shmem}/shmem.fh.in ${PROJECT_BINARY_DIR}/${folder}/shmem.fh @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${folder}/shmem.fh DESTINATION ${folder})
  endforeach()
endblock()
