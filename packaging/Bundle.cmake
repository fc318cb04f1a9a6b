# macOS and Windows have no system Qt, so their packages carry it.

if(APPLE)
    set_target_properties(mcpdesk PROPERTIES
        MACOSX_BUNDLE ON
        MACOSX_BUNDLE_BUNDLE_NAME "MCP Desk"
        MACOSX_BUNDLE_GUI_IDENTIFIER ${app_id}
        MACOSX_BUNDLE_SHORT_VERSION_STRING ${PROJECT_VERSION})
    install(TARGETS mcpdesk BUNDLE DESTINATION .)
    # The window looks for the other two programs beside itself.
    install(TARGETS mcpdesk-cli mcpdesk-sandbox RUNTIME DESTINATION mcpdesk.app/Contents/MacOS)
    set(CPACK_GENERATOR DragNDrop)
else()
    set_target_properties(mcpdesk PROPERTIES WIN32_EXECUTABLE ON)
    install(FILES $<TARGET_RUNTIME_DLLS:mcpdesk> $<TARGET_RUNTIME_DLLS:mcpdesk-cli> TYPE BIN)
    set(CPACK_GENERATOR NSIS)
    set(CPACK_NSIS_DISPLAY_NAME "MCP Desk")
    set(CPACK_NSIS_MODIFY_PATH ON)
    set(CPACK_PACKAGE_INSTALL_DIRECTORY "MCP Desk")
    set(CPACK_PACKAGE_EXECUTABLES mcpdesk "MCP Desk")
endif()

qt_generate_deploy_app_script(TARGET mcpdesk OUTPUT_SCRIPT deploy_script)
install(SCRIPT ${deploy_script})
