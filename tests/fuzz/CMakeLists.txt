# NAME_fuzz.c is a libFuzzer target, and NAME/ holds any seeds. build-tools/fuzz links and runs
# them; other builds only compile them, so that they cannot fall behind.
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS targets)
  get_filename_component(program "${source}" NAME_WE)
  if(CARTC_FUZZ)
    add_executable(${program} "${source}")
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${program} OBJECT "${source}")
  endif()
  target_link_libraries(${program} PRIVATE cartc_compiler)
endforeach()

# A seed that must be a module is kept as text.
if(CARTC_FUZZ)
  foreach(name IN ITEMS determinism features tally)
    set(text "${PROJECT_SOURCE_DIR}/tests/carts/${name}.wat")
    add_custom_command(OUTPUT wasm/${name}.wasm DEPENDS "${text}" VERBATIM
      COMMAND "${CMAKE_COMMAND}" -E make_directory wasm
      COMMAND wat2wasm --debug-names --enable-tail-call "${text}" -o wasm/${name}.wasm)
    target_sources(wasm_fuzz PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/wasm/${name}.wasm")
  endforeach()
endif()

target_sources(container_fuzz PRIVATE ../unit/timeline/toy.c)
target_include_directories(container_fuzz PRIVATE ../unit)
