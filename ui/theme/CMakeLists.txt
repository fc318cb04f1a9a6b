mcpdesk_library(theme WIDGETS PUBLIC mcpdesk_base PRIVATE Qt6::Svg)
find_package(Qt6 OPTIONAL_COMPONENTS DBus)
if(LINUX AND TARGET Qt6::DBus)
    target_link_libraries(mcpdesk_theme PRIVATE Qt6::DBus)
endif()

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(mcpdesk_theme icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
