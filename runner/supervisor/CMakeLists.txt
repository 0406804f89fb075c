# The parent of every run of a user's code.
orrery_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(supervise ${sources})
target_link_libraries(supervise PRIVATE support)
set_target_properties(supervise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ORRERY_LIBEXEC})
