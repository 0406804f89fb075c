orrery_sources(sources engine engine/containers)
add_library(engine STATIC ${sources} ../runtime/x86_64/context.c hardware/node/blank.c)
target_link_libraries(engine PUBLIC PkgConfig::GLIB PkgConfig::SIMGRID)
# SimGrid's C++ headers take seconds to read, so the bridge is compiled and linted as one file.
# Clang's analyzer follows a file's includes only if it has this word in its name.
list(FILTER sources INCLUDE REGEX \\.cpp$)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource)
set_target_properties(engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

# What follows from mpi.h: PMPI names, Fortran bindings, mpif.h and the mpi module.
set(generated ${CMAKE_CURRENT_BINARY_DIR})
set(inputs ${CMAKE_CURRENT_SOURCE_DIR}/libraries/mpi/include/mpi.h ${CMAKE_CURRENT_SOURCE_DIR}/libraries/mpi/fortran/special.c)
add_executable(generate_mpi libraries/mpi/fortran/generate.c)
target_link_libraries(generate_mpi PRIVATE PkgConfig::GLIB)
add_custom_command(
  OUTPUT ${generated}/bindings.c ${generated}/aliases.ld ${ORRERY_INCLUDE}/orrery_pmpi.h
         ${ORRERY_INCLUDE}/mpif.h ${ORRERY_INCLUDE}/mpi.mod
  COMMAND generate_mpi ${inputs} ${ORRERY_INCLUDE} ${generated}
  COMMAND ${CMAKE_Fortran_COMPILER} -fsyntax-only -ffree-line-length-none -I${ORRERY_INCLUDE}
          -J${ORRERY_INCLUDE} ${generated}/mpi.f90
  DEPENDS generate_mpi ${inputs}
  VERBATIM)
add_custom_target(mpi_headers DEPENDS ${ORRERY_INCLUDE}/orrery_pmpi.h)

orrery_sources(sources hardware/* libraries/shmem libraries/mpi libraries/mpi/* libraries/pvm libraries/aplib)
list(FILTER sources EXCLUDE REGEX "/fortran/|/blank")
add_library(models OBJECT ${sources} libraries/mpi/fortran/special.c ${generated}/bindings.c)
add_dependencies(models mpi_headers)
target_include_directories(models PUBLIC ${ORRERY_INCLUDE})
target_link_libraries(models PUBLIC engine params)
target_link_options(models INTERFACE ${generated}/aliases.ld)
set_source_files_properties(libraries/mpi/fortran/special.c ${generated}/bindings.c
                            PROPERTIES COMPILE_OPTIONS -Wno-missing-prototypes)

# Adlib touches MPI and the emulator in two files only, which the twins for SimGrid's MPI replace.
orrery_sources(sources libraries/adlib)
list(FILTER sources EXCLUDE REGEX "/(device|runtime)\\.c$")
add_library(adlib OBJECT ${sources})
target_link_libraries(adlib PUBLIC PkgConfig::GLIB)
add_library(adlib_on_orrery OBJECT libraries/adlib/device.c libraries/adlib/runtime.c)
target_link_libraries(adlib_on_orrery PRIVATE models)
add_library(adlib_on_smpi STATIC libraries/adlib/device.c libraries/adlib/smpi/runtime.c $<TARGET_OBJECTS:adlib>)
target_include_directories(adlib_on_smpi SYSTEM PRIVATE ${SMPI_INCLUDE_DIR})
target_include_directories(adlib_on_smpi PUBLIC libraries/adlib/include hardware/core/include)
target_link_libraries(adlib_on_smpi PUBLIC PkgConfig::GLIB PkgConfig::SIMGRID)
