# `cmake --install`, and CPack's .deb and .tar.gz. The layout is fixed, whatever the system's
# habits, because cartc finds its files from its own executable.
set_target_properties(cartc PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cartc/${CARTC_TARGET}/core")
install(TARGETS cartc DESTINATION bin)
install(DIRECTORY "${CARTC_FILES}/" DESTINATION lib/cartc REGEX "/lib/cartc/include$" EXCLUDE)
install(DIRECTORY runtime/ DESTINATION lib/cartc/include FILES_MATCHING PATTERN "*.h"
  REGEX "/runtime/(player/window|base/posix|base/windows|embed/python|embed/web)$" EXCLUDE)
install(DIRECTORY runtime/embed/include/ DESTINATION include)
install(DIRECTORY runtime/embed/python/cartc DESTINATION lib/python3/dist-packages
  PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/cartc RENAME copyright)
install(FILES README.md DESTINATION share/doc/cartc)
install(DIRECTORY docs DESTINATION share/doc/cartc PATTERN CMakeLists.txt EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(cartc-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/cartc-config.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/CartcCarts.cmake" "${PROJECT_BINARY_DIR}/cartc-config-version.cmake"
  DESTINATION lib/cmake/cartc)

# Games keep working without cartc's own copies, since the packages that own them are installed.
function(list_debian_dependencies result)
  execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc)
  string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
  set(packages "libc6 (>= ${glibc})" libc6-dev "gcc | clang" binutils "wabt (>= 1.0.32)")
  get_property(libraries GLOBAL PROPERTY CARTC_SHARED_LIBRARIES)
  foreach(library IN LISTS libraries)
    execute_process(COMMAND dpkg-query --search "${library}" OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^([^:]+):")
      list(APPEND packages "${CMAKE_MATCH_1}")
    endif()
  endforeach()
  list(JOIN packages ", " joined)
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

set(CPACK_GENERATOR TGZ)
find_program(CARTC_DPKG dpkg)
if(CARTC_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
  list_debian_dependencies(CPACK_DEBIAN_PACKAGE_DEPENDS)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME "cartc-${PROJECT_VERSION}-${CARTC_TARGET}")
set(CPACK_PACKAGE_CONTACT "The cartc contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Turns WebAssembly games into native executables")
set(CPACK_PACKAGE_DESCRIPTION "A game plays in a window, and also runs without one, far faster than
real time and with the same result on every machine.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "clang, lld, make, wasi-libc, libclang-rt-dev-wasm32, libx11-6, libxext6, libasound2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc-aarch64-linux-gnu, gcc-mingw-w64-x86-64-win32, python3-numpy, retroarch")
include(CPack)
