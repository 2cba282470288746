cmake_minimum_required(VERSION 3.25)
project(cartc VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/build-tools/cmake")

option(CARTC_WERROR "Treat warnings in the source as errors" OFF)
option(CARTC_SANITIZE "Build under ASan and UBSan" OFF)

# A fused multiply-add would make results differ between CPUs.
add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections)
add_compile_definitions(_GNU_SOURCE)
set(CARTC_WARNINGS -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${CARTC_WERROR}>:-Werror>)
if(CARTC_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(Dependencies)
add_subdirectory(runtime)
add_subdirectory(compiler)

include(CTest)
include(BundledCarts)
add_subdirectory(cartridges)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
