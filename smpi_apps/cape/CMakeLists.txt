set(names matmul primes pi vector1 vector2 jacobi)
file(GLOB headers CONFIGURE_DEPENDS *.h ../app.h ${PROJECT_SOURCE_DIR}/cape_sim/include/*.h)

foreach(name ${names})
  orrery_app(${name} ${name}_mpi.c share.c)

  set(output ${ORRERY_LIBEXEC}/apps/${name}-cape)
  set(inputs ${name}_omp.c app_openmp.c ../app.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND orrery-cc --cape -O2 -ffp-contract=off -o ${output} ${inputs} -lm
    DEPENDS orrery-cc cape_parts cape-translate ${inputs} ${headers}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_custom_target(${name}-openmp ALL DEPENDS ${output})
endforeach()

# With the tests they are also compiled here, for the warnings and for clang-tidy.
list(TRANSFORM names APPEND _omp.c OUTPUT_VARIABLE sources)
add_library(checked_openmp_apps OBJECT EXCLUDE_FROM_ALL ${sources} app_openmp.c)
target_include_directories(checked_openmp_apps PRIVATE ${ORRERY_INCLUDE}/cape ${ORRERY_INCLUDE})
target_compile_options(checked_openmp_apps PRIVATE -fopenmp)
