if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
# Assertions guard invariants and stay on.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_CXX_FLAGS_RELEASE -O2)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE ORRERY_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wwrite-strings)
set(c_warnings -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(ORRERY_WERROR)
  list(APPEND warnings -Werror)
endif()
# Fused multiply-adds would make results depend on the host's CPU.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${warnings};-ffp-contract=off>"
                    "$<$<COMPILE_LANGUAGE:C>:${c_warnings}>")

if(ORRERY_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-Og;-g1>")
  # The bridge is not sanitized, and is too thin to be worth optimising for the tests.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
  add_link_options(-fsanitize=address,undefined)
endif()
if(ORRERY_FUZZ)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=fuzzer-no-link;-Wno-missing-field-initializers>")
endif()
