# What is installed beside the programs, and how it is packed.

set(app_id io.mcpdesk.McpDesk)
install(FILES ${app_id}.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${app_id}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/mcpdesk.svg
    DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps RENAME ${app_id}.svg)

set(docs ${CMAKE_INSTALL_DATADIR}/doc/mcpdesk)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${docs})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${docs} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${docs})

if(UNIX)
    # Written at install time from the CLI's own help, so that they cannot fall behind it.
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
    install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${CMAKE_COMMAND}]]
        [[-DCLI=$<TARGET_FILE:mcpdesk-cli>]] [[-DOUT=${generated}]] -P [[${CMAKE_CURRENT_SOURCE_DIR}/Generate.cmake]])")
    install(FILES ${generated}/mcpdesk.1.gz ${generated}/mcpdesk-cli.1.gz ${generated}/mcpdesk-sandbox.1.gz
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${generated}/changelog.gz DESTINATION ${docs})
    install(FILES ${generated}/mcpdesk-cli DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    install(FILES ${generated}/_mcpdesk-cli DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
    install(FILES ${generated}/mcpdesk-cli.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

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

if(LINUX)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # What is loaded at run time. Qt's TLS and SVG plugins come with the libraries that are linked.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsecret-1-0, qt6-qpa-plugins, ca-certificates")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnome-keyring | keepassxc, xdg-utils, fonts-inter, fonts-jetbrains-mono")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS qt6-wayland)
else()
    include(Bundle.cmake)
endif()
include(CPack)
