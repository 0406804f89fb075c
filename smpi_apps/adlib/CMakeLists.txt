# The twins for SimGrid's MPI link Adlib, which the others find in liborrery.
include_directories(${PROJECT_SOURCE_DIR}/models/libraries/adlib/include)

foreach(name laplace diffusion multigrid cfd matmul mesh collective direct)
  set(shared bench.c)
  if(name MATCHES "collective|direct")
    list(APPEND shared operands.c)
  endif()
  orrery_app(adlib-${name} ${name}.c ${shared})
  target_link_libraries(adlib-${name}-smpi PRIVATE adlib_on_smpi)
endforeach()
