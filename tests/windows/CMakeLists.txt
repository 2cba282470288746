# Part of the build of the runtime for Windows. e2e/test_windows.py makes `unit_tests` and runs them.
add_custom_target(unit_tests)
set(cmocka "${CARTC_PREPARED}/cmocka")

file(GLOB consoles CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/consoles/*/console.c")
list(TRANSFORM consoles REPLACE ".*/([^/]+)/console\\.c$" "X(\\1)")
list(JOIN consoles " " consoles)
file(CONFIGURE OUTPUT console_list.h CONTENT "#define CONSOLE_LIST(X) ${consoles}\n")

# The two parts of the compiler that tests of the runtime borrow.
set(borrowed "system/folders|hosts/console_registry")
add_library(test_support STATIC folders.c ../../compiler/hosts/console_registry.c)
target_include_directories(test_support PUBLIC ../../compiler "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(test_support SYSTEM PUBLIC "${cmocka}/include")
target_compile_definitions(test_support PUBLIC
  SDL_MAIN_HANDLED PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC cartc_window "${cmocka}/lib/libcmocka.a")
# SDL needs these after it.
list(JOIN system_libraries " " after_all)
string(PREPEND CMAKE_C_STANDARD_LIBRARIES "${after_all} ")

file(GLOB compiler_parts RELATIVE "${PROJECT_SOURCE_DIR}/compiler" "${PROJECT_SOURCE_DIR}/compiler/*")
list(JOIN compiler_parts "|" compiler_parts)
file(GLOB units CONFIGURE_DEPENDS *_test.c ../unit/*_test.c)
foreach(source IN LISTS units)
  file(STRINGS "${source}" uses_compiler REGEX "^#include \"(${compiler_parts})[/\"]")
  list(FILTER uses_compiler EXCLUDE REGEX "${borrowed}")
  if(NOT uses_compiler)
    get_filename_component(program "${source}" NAME_WE)
    string(REGEX REPLACE "_test$" "" name ${program})
    file(GLOB helpers CONFIGURE_DEPENDS ../unit/${name}/*.c)
    add_executable(${program} "${source}" ${helpers})
    target_link_libraries(${program} PRIVATE test_support)
    add_dependencies(unit_tests ${program})
    string(APPEND programs "$<TARGET_FILE:${program}>\n")
  endif()
endforeach()
file(GENERATE OUTPUT programs.txt CONTENT "${programs}")
