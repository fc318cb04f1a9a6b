# Each library is linked whole, with only those that it names, so a use of a higher layer fails the build.
if(LINUX AND NOT MCPDESK_FUZZ)
    file(GLOB folders RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
        ${PROJECT_SOURCE_DIR}/app/*/CMakeLists.txt ${PROJECT_SOURCE_DIR}/ui/*/CMakeLists.txt)
    add_library(layers-main OBJECT Empty.cpp)
    set_target_properties(layers-main PROPERTIES AUTOMOC OFF)
    foreach(folder IN LISTS folders)
        string(REGEX REPLACE "^[a-z]+/([a-z]+)/.*" "\\1" layer ${folder})
        add_executable(layer-${layer})
        set_target_properties(layer-${layer} PROPERTIES AUTOMOC OFF RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        target_link_libraries(layer-${layer} PRIVATE layers-main $<LINK_LIBRARY:WHOLE_ARCHIVE,mcpdesk_${layer}>)
    endforeach()
endif()

include(../soak/ScriptTests.cmake)
mcpdesk_script_tests(layers)
