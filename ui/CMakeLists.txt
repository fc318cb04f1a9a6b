mcpdesk_library(ui WIDGETS PUBLIC mcpdesk_support PRIVATE Qt6::Svg)

find_package(Qt6 OPTIONAL_COMPONENTS DBus)
if(LINUX AND TARGET Qt6::DBus)
    target_link_libraries(mcpdesk_ui PRIVATE Qt6::DBus)
endif()
mcpdesk_program(mcpdesk mcpdesk_ui)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(mcpdesk_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
