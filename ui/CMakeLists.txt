mcpdesk_library(ui WIDGETS PUBLIC mcpdesk_json Qt6::Concurrent Qt6::Network PRIVATE Qt6::Svg)
foreach(library schema secrets net store auth mcp services desk support)
    if(TARGET mcpdesk_${library})
        target_link_libraries(mcpdesk_ui PUBLIC mcpdesk_${library})
    endif()
endforeach()

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(mcpdesk_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
