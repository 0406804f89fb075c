# The style sheet becomes a C array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/report.css)
file(READ html/report.css css HEX)
string(REGEX REPLACE "(..)" "0x\\1," css ${css})
file(CONFIGURE OUTPUT report_css.h CONTENT "static const char report_css[] = {${css} 0};\n")

orrery_sources(sources ${CMAKE_CURRENT_SOURCE_DIR} account claims fit html plot study)
add_library(reports STATIC ${sources})
target_include_directories(reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reports PUBLIC config PRIVATE PkgConfig::GSL)
