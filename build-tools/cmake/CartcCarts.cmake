# cartc_add_cart(NAME CONSOLE console
#   [SOURCES file.c...] [COMPILE_FLAGS flag...] [LINK_FLAGS flag...] [OUTPUT_DIRECTORY folder]
#   [MODULES file.wasm|file.wat...] [HOSTS file.c...] [OPTIONS cartc-option...]
#   [REPLAYS file|folder...])
#
# Compiles the SOURCES, which may include the generated "CONSOLE.h", to NAME.wasm: target cart_NAME.
# The target game_NAME makes the executable NAME from that and any MODULES. Each replay becomes the
# test NAME.STEM.
find_program(CARTC_WASM_CLANG clang DOC "Compiles carts to WebAssembly")

# Where a console owns the memory, the LINK_FLAGS that a cart has unless it gives its own.
set(CARTC_LINK_FLAGS_wasm4
  -Wl,--import-memory,--initial-memory=65536,--max-memory=65536,--stack-first,-z,stack-size=14752
  CACHE INTERNAL "")

function(_cartc_make_absolute list)
  set(paths "")
  foreach(path IN LISTS ${list})
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND paths "${path}")
  endforeach()
  set(${list} "${paths}" PARENT_SCOPE)
endfunction()

# The helpers below read the variables of cartc_add_cart.
function(_cartc_compile wasm)
  if(NOT CARTC_WASM_CLANG)
    message(FATAL_ERROR "cartc_add_cart(${name}): compiling C to WebAssembly needs clang and lld")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.cart")
  set(header "${folder}/${cart_CONSOLE}.h")
  file(MAKE_DIRECTORY "${folder}" "${cart_OUTPUT_DIRECTORY}")
  add_custom_command(OUTPUT "${header}.new" DEPENDS cartc::cartc ${cart_HOSTS} DEPFILE "${header}.d"
    COMMAND cartc::cartc sdk ${api_options} --lang c -o "${header}.new" --depfile "${header}.d"
    VERBATIM)
  # A header that comes out the same recompiles nothing.
  add_custom_command(OUTPUT "${header}" DEPENDS "${header}.new"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${header}.new" "${header}"
    VERBATIM)

  set(objects "")
  foreach(source IN LISTS cart_SOURCES)
    list(LENGTH objects number)
    get_filename_component(stem "${source}" NAME_WE)
    set(object "${folder}/${number}-${stem}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${source}" "${header}" DEPFILE "${object}.d"
      COMMAND "${CARTC_WASM_CLANG}" --target=wasm32 -O2 -ffreestanding -mbulk-memory "-I${folder}"
              ${cart_COMPILE_FLAGS} -MD -MF "${object}.d" -c "${source}" -o "${object}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()

  if(NOT DEFINED cart_LINK_FLAGS)
    set(cart_LINK_FLAGS ${CARTC_LINK_FLAGS_${cart_CONSOLE}})
  endif()
  # With -O, clang would run any wasm-opt that it finds.
  add_custom_command(OUTPUT "${wasm}" DEPENDS ${objects}
    COMMAND "${CARTC_WASM_CLANG}" --target=wasm32 -nostdlib -Wl,--no-entry,--export-dynamic
            ${cart_LINK_FLAGS} ${objects} -o "${wasm}"
    VERBATIM)
endfunction()

# Where replays were promised and there are none, the test NAME.replays fails with cartc's advice.
# Configuring must still succeed, since the game has to be built before one can be recorded.
function(_cartc_add_replay_tests)
  set(test cartc::cartc test ${api_options} ${cart_OPTIONS} ${modules})
  set(has_tests FALSE)
  foreach(entry IN LISTS cart_REPLAYS)
    set(replays "${entry}")
    if(IS_DIRECTORY "${entry}")
      file(GLOB_RECURSE replays CONFIGURE_DEPENDS "${entry}/*.replay")
    else()
      get_filename_component(entry "${entry}" DIRECTORY)
    endif()
    foreach(replay IN LISTS replays)
      file(RELATIVE_PATH stem "${entry}" "${replay}")
      string(REGEX REPLACE "\\.replay$" "" stem "${stem}")
      add_test(NAME "${name}.${stem}" COMMAND ${test} "${replay}")
      set(has_tests TRUE)
    endforeach()
  endforeach()
  if(NOT has_tests AND (cart_REPLAYS OR "REPLAYS" IN_LIST cart_KEYWORDS_MISSING_VALUES))
    add_test(NAME "${name}.replays" COMMAND ${test} ${cart_REPLAYS})
  endif()
endfunction()

function(cartc_add_cart name)
  cmake_parse_arguments(PARSE_ARGV 1 cart "" "CONSOLE;OUTPUT_DIRECTORY"
    "SOURCES;COMPILE_FLAGS;LINK_FLAGS;MODULES;HOSTS;OPTIONS;REPLAYS")
  if(cart_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cartc_add_cart(${name}): unknown arguments: ${cart_UNPARSED_ARGUMENTS}")
  elseif(NOT cart_CONSOLE OR NOT (cart_SOURCES OR cart_MODULES))
    message(FATAL_ERROR "cartc_add_cart(${name}) needs a CONSOLE, and SOURCES or MODULES")
  endif()
  foreach(list cart_SOURCES cart_MODULES cart_HOSTS cart_REPLAYS)
    _cartc_make_absolute(${list})
  endforeach()
  get_filename_component(cart_OUTPUT_DIRECTORY "${cart_OUTPUT_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  list(TRANSFORM cart_HOSTS PREPEND --host= OUTPUT_VARIABLE api_options)
  list(APPEND api_options --console=${cart_CONSOLE})

  set(modules ${cart_MODULES})
  if(cart_SOURCES)
    list(PREPEND modules "${cart_OUTPUT_DIRECTORY}/${name}.wasm")
    _cartc_compile("${cart_OUTPUT_DIRECTORY}/${name}.wasm")
  endif()
  add_custom_target(cart_${name} ALL DEPENDS ${modules})
  add_custom_target(game_${name} VERBATIM COMMAND cartc::cartc build ${api_options} ${cart_OPTIONS}
    ${modules} -o "${cart_OUTPUT_DIRECTORY}/${name}")
  add_dependencies(game_${name} cart_${name})
  _cartc_add_replay_tests()
endfunction()
