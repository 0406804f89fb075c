file(MAKE_DIRECTORY ${ORRERY_INCLUDE}/cape)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*.h)
foreach(header ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/${header} ${ORRERY_INCLUDE}/cape/${header} SYMBOLIC)
endforeach()

orrery_sources(sources checkpoint)
add_library(cape_checkpoints STATIC ${sources})
target_link_libraries(cape_checkpoints PUBLIC PkgConfig::GLIB)

# The monitors are part of liborrery.
orrery_sources(sources monitor)
add_library(cape OBJECT ${sources})
target_link_libraries(cape PUBLIC models cape_checkpoints)

# What a program links. It is never sanitized, since programs are not, and it cannot use GLib,
# whose allocations it would take for the program's.
add_library(cape_common OBJECT checkpoint/checkpoint.c checkpoint/reduction.c)
set_target_properties(cape_common PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # linted once
orrery_sources(sources runtime)
add_library(orrery_cape SHARED ${sources})
target_link_libraries(orrery_cape PRIVATE cape_common libc_parts translator)
target_compile_options(cape_common PRIVATE -fno-sanitize=all)
# It tells its own calls of malloc by where they return to.
target_compile_options(orrery_cape PRIVATE -fno-sanitize=all -fno-optimize-sibling-calls -fno-builtin-malloc
                       -U_FORTIFY_SOURCE)
target_link_options(orrery_cape PRIVATE -fno-sanitize=all -Wl,-z,defs,-z,now
                    -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/versions.map)
set_target_properties(orrery_cape PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${ORRERY_LIB})

orrery_sources(sources translator)
add_executable(cape-translate ${sources})
target_link_libraries(cape-translate PRIVATE PkgConfig::GLIB)
set_target_properties(cape-translate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ORRERY_LIBEXEC})

# What "orrery-cc --cape" needs.
add_custom_target(cape_parts DEPENDS orrery_cape cape-translate)
