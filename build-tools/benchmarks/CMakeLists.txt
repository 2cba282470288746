# Run by replays.py.
add_executable(timeline_speed timeline_speed.c)
target_link_libraries(timeline_speed PRIVATE cartc_runtime)
