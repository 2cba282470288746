# find_package(cartc) gives the program cartc::cartc and the function cartc_add_cart.
if(NOT TARGET cartc::cartc)
  get_filename_component(_cartc_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cartc" ABSOLUTE)
  add_executable(cartc::cartc IMPORTED GLOBAL)
  set_target_properties(cartc::cartc PROPERTIES IMPORTED_LOCATION "${_cartc_program}")
  unset(_cartc_program)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/CartcCarts.cmake")
