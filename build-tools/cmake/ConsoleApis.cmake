# What is generated from each console's declaration: a header in build/sdk/, for editors and the
# linter, and a page of docs/api/, which the target api_pages rewrites.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/sdk")
set(headers "")
set(page_commands "")
foreach(console IN LISTS CARTC_CONSOLES)
  add_custom_command(OUTPUT sdk/${console}.h DEPENDS cartc VERBATIM
    COMMAND cartc sdk --console ${console} --lang c -o sdk/${console}.h)
  list(APPEND headers sdk/${console}.h)
  list(APPEND page_commands COMMAND cartc sdk --console ${console} --lang markdown
    -o "${PROJECT_SOURCE_DIR}/docs/api/${console}.md")
endforeach()
add_custom_target(sdk_headers ALL DEPENDS ${headers})
add_custom_target(api_pages ${page_commands} VERBATIM)
