find_library(CARTC_LIBRARY_cmocka cmocka)
# The system's Python first, since that is where its packages put cbor2 and Pillow.
find_program(CARTC_PYTHON python3 HINTS /usr/bin)
if(NOT CARTC_LIBRARY_cmocka OR NOT CARTC_PYTHON)
  message(WARNING "The tests are left out: they need cmocka and Python 3")
  return()
endif()

function(set_test_defaults name)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "CARTC_BUILD=${PROJECT_BINARY_DIR};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
endfunction()

# unit/NAME_test.c is a cmocka program, with any helpers in unit/NAME/.
file(GLOB units CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS units)
  get_filename_component(program "${source}" NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${program})
  file(GLOB helpers CONFIGURE_DEPENDS unit/${name}/*.c)
  add_executable(${program} "${source}" ${helpers})
  target_compile_definitions(${program} PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${program} PRIVATE cartc_compiler ${CARTC_LIBRARY_cmocka})
  if(name MATCHES "^window")
    target_link_libraries(${program} PRIVATE cartc_window)
  endif()
  add_test(NAME unit.${name} COMMAND ${program})
  set_test_defaults(unit.${name})
endforeach()

# Each class in e2e/test_NAME.py is one test, so that a skip shows in CTest's summary. A class
# whose name ends in Case is only a base for others.
file(GLOB scripts CONFIGURE_DEPENDS e2e/test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  get_filename_component(module "${script}" NAME_WE)
  string(REGEX REPLACE "^test_" "" name ${module})
  file(STRINGS "${script}" classes REGEX "^class ")
  list(FILTER classes EXCLUDE REGEX "^class [A-Za-z0-9]*Case\\(")
  foreach(class IN LISTS classes)
    string(REGEX REPLACE "^class ([A-Za-z0-9]*).*" "\\1" class "${class}")
    add_test(NAME ${name}.${class}
      COMMAND "${CARTC_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/e2e/run.py" ${module}.${class})
    set_test_defaults(${name}.${class})
    if(name MATCHES "^windows") # they share Wine's desktop; starting early, they overlap the rest
      set_tests_properties(${name}.${class} PROPERTIES RESOURCE_LOCK wine COST 100)
    endif()
  endforeach()
endforeach()

add_subdirectory(conformance)
add_subdirectory(embed)
add_subdirectory(fuzz)
add_subdirectory(sdk)
