# Builds the runtime again for each other --target that build-tools/setup has prepared.
include(ExternalProject)

# The option CARTC_<NAME> and the CMake target <name>_runtime go with build-tools/setup --<name>.
function(add_other_target name triple last_library)
  string(TOUPPER "CARTC_${name}" option)
  set(${option} AUTO CACHE STRING
    "ON, OFF, or AUTO for whenever build-tools/setup --${name} has been run")
  set(wish ${${option}})
  set(prepared "${CARTC_LIBRARY_HOME}/${triple}")
  file(GLOB is_possible CONFIGURE_DEPENDS "${prepared}/${last_library}/stamp")

  if(CARTC_TARGET STREQUAL triple)
    return()
  elseif(NOT wish OR (wish STREQUAL AUTO AND (CARTC_SANITIZE OR NOT is_possible)))
    file(REMOVE_RECURSE "${CARTC_FILES}/${triple}" "${PROJECT_BINARY_DIR}/${triple}")
    return()
  elseif(NOT is_possible)
    message(FATAL_ERROR "${option} needs a compiler and libraries: run build-tools/setup --${name}")
  endif()

  ExternalProject_Add(${name}_runtime SOURCE_DIR "${PROJECT_SOURCE_DIR}"
    PREFIX ${triple} BINARY_DIR ${triple}/build
    CMAKE_ARGS "-DCMAKE_TOOLCHAIN_FILE=${prepared}/toolchain/toolchain.cmake"
               -DCARTC_RUNTIME_ONLY=ON -DCMAKE_C_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
               "-DCARTC_FILES=${CARTC_FILES}" "-DCARTC_LIBRARY_HOME=${CARTC_LIBRARY_HOME}"
               "-DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}"
               -DCARTC_WERROR=${CARTC_WERROR}
    BUILD_ALWAYS ON INSTALL_COMMAND "")
endfunction()

add_other_target(arm aarch64-linux-gnu SDL2)
add_other_target(windows x86_64-windows-gnu SDL2)
add_other_target(web web libcbor)
