# add_bundled_cart(NAME CONSOLE console SOURCES files... [LINK_FLAGS flags...])
# compiles C to NAME.wasm in the build folder.
find_program(CARTC_WASM_CLANG clang)

function(add_bundled_cart name)
  cmake_parse_arguments(PARSE_ARGV 1 cart "" "CONSOLE" "SOURCES;LINK_FLAGS")
  file(GLOB headers CONFIGURE_DEPENDS *.h)
  set(objects "")
  foreach(source IN LISTS cart_SOURCES)
    get_filename_component(stem "${source}" NAME_WE)
    get_filename_component(source "${source}" ABSOLUTE)
    add_custom_command(OUTPUT ${name}-${stem}.o DEPENDS "${source}" ${headers}
      COMMAND "${CARTC_WASM_CLANG}" --target=wasm32 -std=c11 -O2 -ffreestanding -mbulk-memory
              ${CARTC_WARNINGS} -c "${source}" -o ${name}-${stem}.o
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${name}-${stem}.o)
  endforeach()
  # With -O, clang would run any wasm-opt that it finds.
  add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/${name}.wasm" DEPENDS ${objects}
    COMMAND "${CARTC_WASM_CLANG}" --target=wasm32 -nostdlib -Wl,--no-entry ${cart_LINK_FLAGS}
            ${objects} -o "${PROJECT_BINARY_DIR}/${name}.wasm"
    VERBATIM)
  add_custom_target(cart_${name} ALL DEPENDS "${PROJECT_BINARY_DIR}/${name}.wasm")
endfunction()
