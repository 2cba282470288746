# What the specification's tests and the differential test build their programs with.
add_library(script_player STATIC script_player.c)
target_link_libraries(script_player PRIVATE cartc_runtime)
set_target_properties(script_player PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(CARTC_RUNTIME_ONLY)
  return()
endif()
add_executable(script_linker script_linker.c)
target_link_libraries(script_linker PRIVATE cartc_compiler)
add_dependencies(script_linker script_player)
# Beside cartc, so that it finds the runtime in the same way.
set_target_properties(script_linker PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
