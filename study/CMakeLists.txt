orrery_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(study STATIC ${sources})
target_link_libraries(study PUBLIC params)
