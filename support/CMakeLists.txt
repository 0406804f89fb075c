orrery_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(support STATIC ${sources})
target_link_libraries(support PUBLIC PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::YAML m)
