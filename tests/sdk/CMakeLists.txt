# The tests hand these files to the real commands. They are also built here for the linter's sake,
# and to hold what the macros expand to under the project's warnings.
add_library(sdk_kit OBJECT kit.c)
target_link_libraries(sdk_kit PRIVATE cartc_runtime)

add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/sdk/bindings.h" DEPENDS cartc kit.c VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E env "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache" $<TARGET_FILE:cartc>
          sdk --console vectron --lang c --host "${CMAKE_CURRENT_SOURCE_DIR}/kit.c"
          -o "${PROJECT_BINARY_DIR}/sdk/bindings.h")
add_custom_target(sdk_kit_header ALL DEPENDS "${PROJECT_BINARY_DIR}/sdk/bindings.h")
