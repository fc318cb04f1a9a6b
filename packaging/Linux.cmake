# A .deb and a tarball, both for the system's own Qt.

set(docs ${CMAKE_INSTALL_DATADIR}/doc/mcpdesk)
install(FILES ../LICENSE DESTINATION ${docs} RENAME copyright)
install(FILES ${app_id}.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${app_id}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ../resources/icons/mcpdesk.svg
    DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps RENAME ${app_id}.svg)

# Written at install time from the CLI's own help, so that they cannot fall behind it.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
configure_file(changelog.in ${generated}/changelog @ONLY)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${CMAKE_COMMAND}]]
    [[-DCLI=$<TARGET_FILE:mcpdesk-cli>]] [[-DOUT=${generated}]] -P [[${CMAKE_CURRENT_SOURCE_DIR}/Generate.cmake]])")
install(FILES ${generated}/mcpdesk.1.gz ${generated}/mcpdesk-cli.1.gz ${generated}/mcpdesk-sandbox.1.gz
    DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/changelog.gz DESTINATION ${docs})
install(FILES ${generated}/mcpdesk-cli DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${generated}/mcpdesk-cli.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh reads vendor-completions under /usr, and site-functions under /usr/local.
foreach(folder vendor-completions site-functions)
    install(FILES ${generated}/_mcpdesk-cli DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or started at run time. Qt's TLS and SVG plugins come with the libraries that are linked.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsecret-1-0, qt6-qpa-plugins, qt6-image-formats-plugins, ca-certificates, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnome-keyring | kwalletmanager | keepassxc, fonts-inter, fonts-jetbrains-mono")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qt6-wayland, www-browser")
