orrery_sources(sources .)
add_library(offload OBJECT ${sources})
target_link_libraries(offload PUBLIC models)
