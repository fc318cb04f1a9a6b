# What is installed beside the programs, and how it is packed.

set(app_id io.mcpdesk.McpDesk)

set(CPACK_PACKAGE_NAME mcpdesk)
set(CPACK_PACKAGE_VENDOR "The MCP Desk authors")
set(CPACK_PACKAGE_CONTACT "The MCP Desk authors <maintainers@mcpdesk.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "native console for MCP servers")
set(CPACK_PACKAGE_DESCRIPTION "MCP Desk signs in to Model Context Protocol servers, lists their tools, runs
calls from generated forms, and shows and revokes connections. It has a
window, a command line and two practice servers.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build/packages)
set(CPACK_STRIP_FILES ON)

# Each of these sets `docs` to the manual's folder.
if(WIN32)
    include(Windows.cmake)
elseif(APPLE)
    include(MacOS.cmake)
else()
    include(Linux.cmake)
endif()

install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md DESTINATION ${docs})
install(DIRECTORY ../docs DESTINATION ${docs})

include(CPack)
