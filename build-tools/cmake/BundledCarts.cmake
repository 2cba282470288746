# What is generated from the consoles' declarations, and the CMake package that authors also get.
add_executable(cartc::cartc ALIAS cartc)
include(CartcCarts)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(cartc-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/cartc-config.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/CartcCarts.cmake" "${PROJECT_BINARY_DIR}/cartc-config-version.cmake"
  DESTINATION lib/cmake/cartc)

file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/compiler"
  "${PROJECT_SOURCE_DIR}/compiler/templates/*")
foreach(template IN LISTS templates)
  configure_file(compiler/${template} "${CARTC_FILES}/${template}" COPYONLY)
endforeach()

# cartc_add_cart with this project's warnings, into the top of the build folder.
function(add_bundled_cart name)
  cartc_add_cart(${name} ${ARGN} COMPILE_FLAGS -std=c11 ${CARTC_WARNINGS}
    OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

# The headers in build/sdk/ are for editors and the linter. The target api_pages rewrites docs/api/.
file(GLOB descriptors CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/consoles/*/console.c")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/sdk")
set(headers "")
set(page_commands "")
foreach(descriptor IN LISTS descriptors)
  string(REGEX REPLACE ".*/([^/]+)/console.c" "\\1" console "${descriptor}")
  add_custom_command(OUTPUT sdk/${console}.h DEPENDS cartc VERBATIM
    COMMAND cartc sdk --console ${console} --lang c -o sdk/${console}.h)
  list(APPEND headers sdk/${console}.h)
  list(APPEND page_commands COMMAND cartc sdk --console ${console} --lang markdown
    -o "${PROJECT_SOURCE_DIR}/docs/api/${console}.md")
endforeach()
add_custom_target(sdk_headers ALL DEPENDS ${headers})
add_custom_target(api_pages ${page_commands} VERBATIM)

# The example host classes are compiled here only to be held to the project's warnings.
file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.c")
add_library(cartc_examples OBJECT ${examples})
target_compile_options(cartc_examples PRIVATE ${CARTC_WARNINGS})
target_link_libraries(cartc_examples PRIVATE cartc_runtime)
install(FILES ${examples} DESTINATION share/doc/cartc/examples)
