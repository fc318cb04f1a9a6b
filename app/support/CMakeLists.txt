mcpdesk_library(support PUBLIC mcpdesk_gateway PRIVATE JsonCpp::JsonCpp tomlplusplus::tomlplusplus)

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/clients/*.json)
qt_add_resources(mcpdesk_support clients PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${presets})
