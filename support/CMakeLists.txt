orrery_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
pkg_check_modules(MAGIC REQUIRED IMPORTED_TARGET GLOBAL libmagic)
add_library(support STATIC ${sources})
target_link_libraries(support PUBLIC PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::YAML PkgConfig::MAGIC m)
