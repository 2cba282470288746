include(CartcCarts)

# cartc_add_cart with this project's warnings, into the top of the build folder. The games' replays
# are played by tests/e2e/test_cartridges.py.
function(add_bundled_cart name)
  cartc_add_cart(${name} ${ARGN} COMPILE_FLAGS -std=c11 ${CARTC_WARNINGS}
    OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
