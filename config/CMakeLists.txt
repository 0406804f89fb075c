orrery_sources(sources params)
add_library(params STATIC ${sources})
target_link_libraries(params PUBLIC support)

orrery_sources(sources catalog platform scenario table)
add_library(config STATIC ${sources})
target_link_libraries(config PUBLIC study PkgConfig::XML)
