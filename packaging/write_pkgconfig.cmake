# Writes PREFIX/lib/pkgconfig/orrery.pc with the flags that the compiler wrapper adds.
file(REAL_PATH ${PREFIX} real_prefix)
foreach(step compile link)
  execute_process(COMMAND ${PREFIX}/bin/orrery-cc -showme:${step} OUTPUT_VARIABLE flags
                  COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  list(JOIN flags " " flags)
  string(REPLACE "${real_prefix}" "\${prefix}" ${step} "${flags}")
endforeach()
file(WRITE ${PREFIX}/lib/pkgconfig/orrery.pc "prefix=\${pcfiledir}/../..
includedir=\${prefix}/include/orrery

Name: Orrery
Description: MPI, SHMEM, PVM, APlib and Adlib on an emulated cluster
Version: ${VERSION}
Cflags: ${compile}
Libs: ${link}
")
