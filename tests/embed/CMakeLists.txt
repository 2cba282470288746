# Programs that use a game's library. The tests in e2e/ link each to a game, for each target; this
# only shows them to the compiler's warnings and the linter.
add_library(embedders OBJECT loader.c player.c)
if(CARTC_LIBRETRO_HEADER)
  target_sources(embedders PRIVATE front_end.c)
endif()
target_include_directories(embedders PRIVATE "${PROJECT_SOURCE_DIR}/runtime/embed/include")
target_include_directories(embedders SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/libretro")
