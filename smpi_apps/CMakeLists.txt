# Each program is built twice: for Orrery's MPI, and as a twin for SimGrid's.
foreach(app pingpong stream collective halo incast)
  add_library(${app} MODULE ${app}.c app.c)
  target_link_libraries(${app} PRIVATE liborrery)

  add_library(${app}-smpi MODULE ${app}.c app.c)
  target_include_directories(${app}-smpi SYSTEM PRIVATE ${SMPI_INCLUDE_DIR})
  target_include_directories(${app}-smpi PRIVATE ${PROJECT_SOURCE_DIR}/models/cpu/include)
  target_link_libraries(${app}-smpi PRIVATE PkgConfig::SIMGRID)

  set_target_properties(${app} ${app}-smpi PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${ORRERY_LIBEXEC}/apps)
endforeach()
