# The orrery command. It does not link SimGrid, which would slow every start.
orrery_sources(sources command mpiexec job scenario calibrate explain sweep)
list(FILTER sources EXCLUDE REGEX /main\\.c$)
add_library(runner STATIC ${sources})
target_link_libraries(runner PUBLIC reports platform PRIVATE PkgConfig::GSL)
add_executable(orrery command/main.c)
target_link_libraries(orrery PRIVATE runner)
set_target_properties(orrery PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ORRERY_BIN})
configure_file(sweep/slurm_task.sh ${ORRERY_LIBEXEC} COPYONLY)

# The man pages and the schema of scenarios, from the tables.
orrery_sources(sources describe)
add_executable(describe ${sources})
target_link_libraries(describe PRIVATE runner)
# One folder down, as the command is, to find the shipped platforms as it does.
set_target_properties(describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
set(man ${PROJECT_BINARY_DIR}/share/man)
file(MAKE_DIRECTORY ${man}/man1 ${man}/man7)
add_custom_command(
  OUTPUT ${ORRERY_SHARE}/scenario.schema.json ${man}/man1/orrery.1 ${man}/man7/orrery-parameters.7
  COMMAND describe schema ${ORRERY_SHARE}/scenario.schema.json
  COMMAND describe commands ${man}/man1/orrery.1
  COMMAND describe parameters ${man}/man7/orrery-parameters.7
  DEPENDS describe VERBATIM)
add_custom_target(descriptions ALL DEPENDS ${man}/man1/orrery.1)
configure_file(../packaging/orrery-cc.1 ${man}/man1/orrery-cc.1 @ONLY)
file(CREATE_LINK orrery-cc.1 ${man}/man1/orrery-cxx.1 SYMBOLIC)
file(CREATE_LINK orrery-cc.1 ${man}/man1/orrery-fc.1 SYMBOLIC)
file(CREATE_LINK orrery.1 ${man}/man1/orrery-mpiexec.1 SYMBOLIC)

# liborrery: the models, the launcher and the shims. Programs link it, and never SimGrid.
orrery_sources(sources launcher)
list(FILTER sources EXCLUDE REGEX /main[a-z_]*\\.c$)
add_library(liborrery SHARED ${sources})
target_link_libraries(liborrery PRIVATE models adlib adlib_on_orrery offload cape libc_parts)
target_link_options(liborrery PRIVATE -Wl,-z,defs,-Bsymbolic-functions,--as-needed,--exclude-libs,ALL)
target_include_directories(liborrery INTERFACE ${ORRERY_INCLUDE})
set_target_properties(liborrery PROPERTIES OUTPUT_NAME orrery LIBRARY_OUTPUT_DIRECTORY ${ORRERY_LIB})

# The layers call each other for every message, so inlining across files pays.
if(NOT ORRERY_SANITIZE)
  set_target_properties(liborrery models offload engine PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
endif()

add_executable(launch launcher/main.c)
target_link_libraries(launch PRIVATE liborrery)
add_executable(launch-smpi launcher/main_smpi.c launcher/job_link.c launcher/services.c)
target_include_directories(launch-smpi PRIVATE ${ORRERY_INCLUDE})
target_link_libraries(launch-smpi PRIVATE engine params)
orrery_launch_without_ns3(launch launch-smpi)
set_target_properties(launch launch-smpi PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${ORRERY_LIBEXEC})

# What the wrappers link into users' programs; never sanitized, since those are not.
add_library(orrery_count STATIC wrapper/count_blocks.c wrapper/count_calls.c)
add_library(interpreter OBJECT wrapper/interpreter.c)
target_compile_options(orrery_count PRIVATE -fno-sanitize=all)
target_compile_options(interpreter PRIVATE -fno-sanitize=all)
set_target_properties(orrery_count PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${ORRERY_LIB})
add_custom_command(
  OUTPUT ${ORRERY_LIBEXEC}/interpreter.o
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:interpreter> ${ORRERY_LIBEXEC}/interpreter.o
  DEPENDS interpreter $<TARGET_OBJECTS:interpreter>)
add_custom_target(program_parts ALL DEPENDS ${ORRERY_LIBEXEC}/interpreter.o orrery_count liborrery cape_parts)

function(orrery_wrapper name compiler variable flags)
  add_executable(${name} wrapper/wrapper.c)
  add_dependencies(${name} program_parts)
  target_link_libraries(${name} PRIVATE support)
  target_compile_definitions(${name} PRIVATE WRAPPER_COMPILER="${compiler}"
                             WRAPPER_VARIABLE="${variable}" WRAPPER_FLAGS="${flags}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ORRERY_BIN})
endfunction()
orrery_wrapper(orrery-cc gcc ORRERY_CC "")
orrery_wrapper(orrery-cxx g++ ORRERY_CXX "")
# Programs written for mpif.h pass one routine buffers of many types.
orrery_wrapper(orrery-fc gfortran ORRERY_FC " -fallow-argument-mismatch")
