# Games link these archives, and so take only the objects that they use.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(IS_WEB)
  include(WebRuntime)
  return()
endif()
list(FILTER sources EXCLUDE REGEX "/(base|machine|embed)/web/")
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/base/posix/")
else()
  list(FILTER sources EXCLUDE REGEX "/base/windows/")
endif()
if(NOT CARTC_LIBRETRO_HEADER)
  list(FILTER sources EXCLUDE REGEX "/embed/libretro/")
endif()
set(window_sources ${sources})
list(FILTER sources EXCLUDE REGEX "/player/window/")
list(FILTER window_sources INCLUDE REGEX "/player/window/")

include_directories(SYSTEM ${CARTC_OLD_GLIBC_HEADERS})

add_library(cartc_runtime STATIC ${sources})
target_include_directories(cartc_runtime PUBLIC . api/include)
target_link_libraries(cartc_runtime PUBLIC cartc_core_libraries)
if(WIN32) # MinGW's own isnan and isfinite set this warning off.
  target_compile_options(cartc_runtime PUBLIC -Wno-float-conversion)
endif()
set_target_properties(cartc_runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${CARTC_RUNTIME_FOLDER}/core")

add_library(cartc_window STATIC ${window_sources})
target_link_libraries(cartc_window PUBLIC cartc_runtime cartc_window_libraries)
set_target_properties(cartc_window PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${CARTC_RUNTIME_FOLDER}/window")

set(embed_sources ${sources})
list(FILTER embed_sources INCLUDE REGEX "/embed/")
set_source_files_properties(${embed_sources} PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/embed/include"
  COMPILE_OPTIONS "-isystem;${PROJECT_BINARY_DIR}/libretro")

# Lets the rasteriser take four square roots in one instruction.
set_source_files_properties(consoles/vectron/stroke.c PROPERTIES COMPILE_OPTIONS -fno-math-errno)

# A guest runs only where there is SSE4.2, so its drawing calls may shuffle bytes.
if(CARTC_TARGET MATCHES "^x86_64")
  set_source_files_properties(consoles/wasm4/blit.c consoles/wasm4/text.c
    PROPERTIES COMPILE_OPTIONS -mssse3)
endif()
