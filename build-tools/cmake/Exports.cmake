# For each kind of shared library, a file that has the linker take its functions out of the
# runtime's archive and export nothing else. The names come from the header that declares them.
function(offer_exports kind header prefix)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
  file(STRINGS "${header}" names REGEX "^[A-Za-z].*[ *]${prefix}[a-z_]+\\(")
  string(REGEX MATCHALL "${prefix}[a-z_]+\\(" names "${names}")
  list(TRANSFORM names REPLACE "\\(" "")
  list(JOIN names "\n" lines)
  if(WIN32)
    offer_text("EXPORTS\n${lines}\n" exports/${kind}.def)
  else()
    offer_text("EXTERN(${lines})\nVERSION { { global: ${names}; local: *; }; }\n" exports/${kind}.ld)
  endif()
endfunction()

offer_exports(library "${PROJECT_SOURCE_DIR}/runtime/embed/include/cartc/game.h" cartc_game_)

# It is the same for every target. A copy keeps its neighbours out of a cross compiler's sight.
find_file(CARTC_LIBRETRO_HEADER libretro.h PATHS /usr/include /usr/local/include
  PATH_SUFFIXES libretro-common libretro NO_CMAKE_FIND_ROOT_PATH)
if(CARTC_LIBRETRO_HEADER)
  configure_file("${CARTC_LIBRETRO_HEADER}" "${PROJECT_BINARY_DIR}/libretro/libretro.h" COPYONLY)
  offer_exports(libretro "${CARTC_LIBRETRO_HEADER}" retro_)
else()
  message(STATUS "libretro.h was not found, so this cartc will not build libretro cores")
endif()
