add_executable(mcpdesk-conformance main.cpp)
mcpdesk_folder_sources(mcpdesk-conformance)
target_link_libraries(mcpdesk-conformance PRIVATE mcpdesk_desk)
