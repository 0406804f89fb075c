orrery_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
pkg_check_modules(MAGIC REQUIRED IMPORTED_TARGET GLOBAL libmagic)
add_library(support STATIC ${sources})
target_link_libraries(support PUBLIC PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::YAML PkgConfig::MAGIC m)

# For the two libraries that programs link; never sanitized, since one of them is not.
orrery_sources(sources libc)
add_library(libc_parts OBJECT ${sources})
target_compile_options(libc_parts PRIVATE -fno-sanitize=all)
