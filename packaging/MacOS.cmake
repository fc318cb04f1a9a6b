# A disk image with one bundle, which carries Qt. Needs Qt 6.5 or newer.

set(contents mcpdesk.app/Contents)
set(docs ${contents}/Resources)
install(FILES ../LICENSE DESTINATION ${docs})

set_target_properties(mcpdesk PROPERTIES
    MACOSX_BUNDLE ON
    MACOSX_BUNDLE_BUNDLE_NAME "MCP Desk"
    MACOSX_BUNDLE_GUI_IDENTIFIER ${app_id}
    MACOSX_BUNDLE_SHORT_VERSION_STRING ${PROJECT_VERSION})
install(TARGETS mcpdesk BUNDLE DESTINATION .)
# The window looks for the other two programs beside itself.
install(TARGETS mcpdesk-cli mcpdesk-sandbox RUNTIME DESTINATION ${contents}/MacOS)

qt_generate_deploy_script(TARGET mcpdesk OUTPUT_SCRIPT deploy CONTENT "
qt_deploy_runtime_dependencies(EXECUTABLE mcpdesk.app
    ADDITIONAL_EXECUTABLES ${contents}/MacOS/mcpdesk-cli ${contents}/MacOS/mcpdesk-sandbox)")
install(SCRIPT ${deploy})

set(CPACK_GENERATOR DragNDrop)
