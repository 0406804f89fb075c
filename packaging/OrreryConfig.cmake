# find_package(Orrery) defines:
#
#   Orrery::orrery   what a C or C++ program links, in place of MPI::MPI_C
#   Orrery::headers  the headers alone, for an MPI device of your own
#   Orrery::command  the orrery command

if(TARGET Orrery::orrery)
  return()
endif()
get_filename_component(_orrery_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)

foreach(_orrery_step compile link executable)
  execute_process(COMMAND "${_orrery_prefix}/bin/orrery-cc" -showme:${_orrery_step}
                  OUTPUT_VARIABLE _orrery_flags)
  separate_arguments(_orrery_${_orrery_step} UNIX_COMMAND "${_orrery_flags}")
endforeach()
string(REPLACE ";" "$<SEMICOLON>" _orrery_executable "${_orrery_executable}")

add_library(Orrery::headers INTERFACE IMPORTED)
set_target_properties(Orrery::headers PROPERTIES INTERFACE_INCLUDE_DIRECTORIES
                                                 "${_orrery_prefix}/include/orrery")

add_library(Orrery::orrery INTERFACE IMPORTED)
set_target_properties(
  Orrery::orrery
  PROPERTIES INTERFACE_COMPILE_OPTIONS "${_orrery_compile}"
             INTERFACE_LINK_LIBRARIES "Orrery::headers;${_orrery_link}"
             INTERFACE_LINK_OPTIONS
             "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${_orrery_executable}>")

add_executable(Orrery::command IMPORTED)
set_target_properties(Orrery::command PROPERTIES IMPORTED_LOCATION "${_orrery_prefix}/bin/orrery")
