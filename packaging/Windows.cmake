# An NSIS installer, which carries Qt and every other library. Needs Qt 6.5 or newer.

set(docs doc)
install(FILES ../LICENSE DESTINATION ${docs})
set_target_properties(mcpdesk PROPERTIES WIN32_EXECUTABLE ON)

qt_generate_deploy_script(TARGET mcpdesk OUTPUT_SCRIPT deploy CONTENT [[
qt_deploy_runtime_dependencies(EXECUTABLE bin/mcpdesk.exe GENERATE_QT_CONF NO_TRANSLATIONS
    ADDITIONAL_EXECUTABLES bin/mcpdesk-cli.exe bin/mcpdesk-sandbox.exe)]])
install(SCRIPT ${deploy})

# Qt's tool brings only Qt. This adds what the programs and plugins need from the compiler's own folder.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH toolchain)
install(CODE "set(toolchain [[${toolchain}]])")
install(CODE [[
    file(GLOB programs "${CMAKE_INSTALL_PREFIX}/bin/*.exe")
    file(GLOB_RECURSE plugins "${CMAKE_INSTALL_PREFIX}/*.dll")
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${plugins} DIRECTORIES "${toolchain}"
        RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX copied
        PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" POST_EXCLUDE_REGEXES "[Ss]ystem32")
    file(INSTALL ${libraries} DESTINATION "${CMAKE_INSTALL_PREFIX}/bin")]])

set(CPACK_GENERATOR NSIS)
set(CPACK_PACKAGE_INSTALL_DIRECTORY "MCP Desk")
set(CPACK_PACKAGE_INSTALL_REGISTRY_KEY ${app_id})
set(CPACK_PACKAGE_EXECUTABLES mcpdesk "MCP Desk")
set(CPACK_NSIS_DISPLAY_NAME "MCP Desk")
set(CPACK_NSIS_PACKAGE_NAME "MCP Desk")
set(CPACK_NSIS_ENABLE_UNINSTALL_BEFORE_INSTALL ON)
set(CPACK_NSIS_MANIFEST_DPI_AWARE ON)
set(CPACK_NSIS_MODIFY_PATH ON)
