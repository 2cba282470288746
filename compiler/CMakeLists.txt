# write_list(HEADER MACRO NAME...) defines MACRO(X) as X(NAME) for each name.
function(write_list header macro)
  list(JOIN ARGN ") X(" entries)
  file(CONFIGURE OUTPUT "${header}" CONTENT "#define ${macro}(X) X(${entries})\n")
endfunction()

# A subcommand is commands/NAME.c, or commands/NAME/command.c with its helpers beside it.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/commands"
  commands/*.c commands/*/command.c)
list(REMOVE_ITEM commands command.c)
list(TRANSFORM commands REPLACE "(/command)?\\.c$" "")
list(SORT commands)
write_list(command_list.h COMMAND_LIST ${commands})
write_list(console_list.h CONSOLE_LIST ${CARTC_CONSOLES})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/main.c")
list(FILTER sources EXCLUDE REGEX "/commands/new/templates/")

add_library(cartc_compiler STATIC ${sources})
target_include_directories(cartc_compiler PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(cartc_compiler PRIVATE
  CARTC_VERSION="${PROJECT_VERSION}" CARTC_TARGET="${CARTC_TARGET}")
use_in_compiler(inih ini.h)
use_in_compiler(minizip minizip/zip.h)
target_link_libraries(cartc_compiler PUBLIC cartc_runtime)

add_executable(cartc main.c)
target_link_libraries(cartc PRIVATE cartc_compiler)
set_target_properties(cartc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(cartc cartc_window)
add_executable(cartc::cartc ALIAS cartc)

file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/commands/new"
  commands/new/templates/*)
foreach(template IN LISTS templates)
  configure_file(commands/new/${template} "${CARTC_FILES}/${template}" COPYONLY)
endforeach()
foreach(asset IN ITEMS commands/standings/assets/site.css commands/standings/assets/watch.js
    ../runtime/embed/web/page/elements.js)
  cmake_path(GET asset FILENAME name)
  configure_file(${asset} "${CARTC_FILES}/site/${name}" COPYONLY)
endforeach()
