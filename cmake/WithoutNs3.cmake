# Debian's SimGrid links ns-3 for a network model that no run can choose, since a platform's <config>
# is dropped. Loading ns-3 takes two thirds of a short run, so the launchers find one small library
# under each of its names instead. That library defines what SimGrid imports: the three functions
# that SimGrid's global variables call do nothing, and every other one aborts.

# Sets `variable` to the matches of `pattern` in what the command prints about libsimgrid.
function(orrery_inspect_simgrid variable pattern)
  execute_process(COMMAND ${ARGN} ${pkgcfg_lib_SIMGRID_simgrid} OUTPUT_VARIABLE text)
  string(REGEX MATCHALL "${pattern}" matches "${text}")
  set(${variable} ${matches} PARENT_SCOPE)
endfunction()

# Does nothing unless SimGrid links ns-3.37 or 3.43, for which those three functions are known.
function(orrery_launch_without_ns3)
  orrery_inspect_simgrid(libraries "libns3-[a-z-]+\\.so\\.(37|43)" ${CMAKE_READELF} --dynamic)
  orrery_inspect_simgrid(symbols "_Z[A-Z]*3ns3[A-Za-z0-9_]+" ${CMAKE_NM} --dynamic --undefined-only)
  if(NOT libraries)
    return()
  endif()

  set(source "#include <stdlib.h>\n")
  foreach(symbol ${symbols})
    if(symbol MATCHES "Time10StaticInit|InternetStackHelper[CD]1")
      string(APPEND source "void ${symbol}(void) {}\n")
    else()
      string(APPEND source "void ${symbol}(void) { abort(); }\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT without_ns3.c CONTENT "${source}")

  set(folder ${ORRERY_LIBEXEC}/without-ns3)
  add_library(without_ns3 MODULE ${CMAKE_CURRENT_BINARY_DIR}/without_ns3.c)
  target_compile_options(without_ns3 PRIVATE -Wno-missing-prototypes)
  set_target_properties(without_ns3 PROPERTIES C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${folder})
  file(MAKE_DIRECTORY ${folder})
  foreach(library ${libraries})
    file(CREATE_LINK libwithout_ns3.so ${folder}/${library} SYMBOLIC)
  endforeach()

  # Unlike the newer RUNPATH, an RPATH also serves the libraries' own needs.
  foreach(launcher ${ARGN})
    add_dependencies(${launcher} without_ns3)
    target_link_options(${launcher} PRIVATE -Wl,--disable-new-dtags)
    set_property(TARGET ${launcher} APPEND PROPERTY BUILD_RPATH $ORIGIN/without-ns3)
  endforeach()
endfunction()
