# The runtime for --target web, made from runtime/CMakeLists.txt's `sources`, and the page around it.

# What needs an operating system, or a library that a page does without.
list(FILTER sources EXCLUDE REGEX "/runtime/base/(posix/|windows/|os_|held_printing)")
list(FILTER sources EXCLUDE REGEX "/runtime/machine/(reservation|trace|visit)\\.c$")
list(FILTER sources EXCLUDE REGEX "/runtime/(media/(png|gif|wav)_file|consoles/arena/tiled/)")
list(FILTER sources EXCLUDE REGEX "/runtime/(player/|embed/(libretro/|[a-z_]+\\.c$))")

add_library(cartc_runtime STATIC ${sources} player/window/glow.c)
target_include_directories(cartc_runtime PUBLIC . api/include)
target_link_libraries(cartc_runtime PUBLIC cartc_core_libraries)
set_target_properties(cartc_runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${CARTC_RUNTIME_FOLDER}/core")
# Sizes are 64 bits until they have been checked against a guest's memory or a file's limit.
target_compile_options(cartc_runtime PRIVATE -Wno-shorten-64-to-32)
set_source_files_properties(consoles/vectron/stroke.c PROPERTIES COMPILE_OPTIONS -fno-math-errno)

# read_page_files(VARIABLE NAME...) joins files of embed/web.
function(read_page_files result)
  set(joined "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS embed/web/${name})
    file(READ embed/web/${name} text)
    string(APPEND joined "${text}")
  endforeach()
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

read_page_files(STYLE page.css)
read_page_files(WORKER_SCRIPT worker/engine.js worker/worker.js)
read_page_files(PAGE_SCRIPT page/elements.js page/runner.js page/saves.js page/screen.js
  page/speaker.js page/controls.js page/touch.js page/menu.js page/player.js)
offer_file(embed/web/node/headless.js page/headless.js)
configure_file(embed/web/page.html "${CARTC_RUNTIME_FOLDER}/page/page.html" @ONLY)
