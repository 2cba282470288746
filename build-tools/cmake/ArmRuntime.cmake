# Builds the runtime a second time, for --target aarch64-linux-gnu.
set(CARTC_ARM AUTO CACHE STRING "ON, OFF, or AUTO for whenever build-tools/setup --arm has been run")

set(triple aarch64-linux-gnu)
file(GLOB arm_libraries CONFIGURE_DEPENDS "${CARTC_LIBRARY_HOME}/${triple}/lib/libSDL2.a")
find_program(CARTC_ARM_COMPILER ${triple}-gcc)
set(is_possible OFF)
if(arm_libraries AND CARTC_ARM_COMPILER)
  set(is_possible ON)
endif()

if(CARTC_TARGET STREQUAL triple)
  return()
elseif(NOT CARTC_ARM OR (CARTC_ARM STREQUAL AUTO AND (CARTC_SANITIZE OR NOT is_possible)))
  file(REMOVE_RECURSE "${CARTC_FILES}/${triple}" "${PROJECT_BINARY_DIR}/arm")
  return()
elseif(NOT is_possible)
  message(FATAL_ERROR "CARTC_ARM needs a cross compiler and libraries: run build-tools/setup --arm")
endif()

include(ExternalProject)
ExternalProject_Add(arm_runtime PREFIX arm SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  CMAKE_ARGS -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCARTC_RUNTIME_ONLY=ON
             "-DCMAKE_C_COMPILER=${CARTC_ARM_COMPILER}" -DCMAKE_C_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
             "-DCARTC_FILES=${CARTC_FILES}" "-DCARTC_LIBRARY_HOME=${CARTC_LIBRARY_HOME}"
             -DCARTC_WERROR=${CARTC_WERROR}
  BUILD_ALWAYS ON INSTALL_COMMAND "")
