# Built by ./dev bench alone.
add_executable(bench-window main.cpp)
mcpdesk_folder_sources(bench-window WIDGETS)
set_target_properties(bench-window PROPERTIES AUTOMOC OFF)
target_link_libraries(bench-window PRIVATE mcpdesk_shell mcpdesk_harness)
