# The MPI conformance suite is built by the wrapper, as users' programs are.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB headers *.h *.def)
add_custom_command(OUTPUT ${ORRERY_LIBEXEC}/conformance
                   COMMAND orrery-cc -O2 -g1 -o ${ORRERY_LIBEXEC}/conformance ${sources}
                   DEPENDS orrery-cc ${sources} ${headers} ${ORRERY_HEADERS})
add_custom_target(conformance_suite ALL DEPENDS ${ORRERY_LIBEXEC}/conformance)
