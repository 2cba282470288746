# Compiled here only to be held to the project's warnings.
file(GLOB examples CONFIGURE_DEPENDS *.c)
add_library(cartc_examples OBJECT ${examples})
target_link_libraries(cartc_examples PRIVATE cartc_runtime)
