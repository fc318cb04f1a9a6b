mcpdesk_library(assistants PUBLIC mcpdesk_desk mcpdesk_reports PRIVATE JsonCpp::JsonCpp tomlplusplus::tomlplusplus)

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/clients/*.json)
qt_add_resources(mcpdesk_assistants clients PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${presets})
