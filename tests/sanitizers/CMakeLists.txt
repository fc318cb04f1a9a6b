if(NOT MCPDESK_SANITIZE)
    return()
endif()

add_library(mcpdesk_sanitizers STATIC Hooks.cpp)
set_target_properties(mcpdesk_sanitizers PROPERTIES AUTOMOC OFF)
target_compile_definitions(mcpdesk_sanitizers PRIVATE REPORT_FOLDER="${sanitizer_reports}")
target_compile_options(mcpdesk_sanitizers PRIVATE -fPIC)
target_link_options(mcpdesk_sanitizers INTERFACE LINKER:--wrap=_Exit,--undefined=__wrap__Exit)
# Every program of the build.
target_link_libraries(mcpdesk_settings INTERFACE mcpdesk_sanitizers)

# Each fault is in a child whose exit status is ignored and whose environment is empty, and must still fail its test.
add_executable(test-sanitizers Faulty.cpp)
set_target_properties(test-sanitizers PROPERTIES AUTOMOC OFF)
target_link_libraries(test-sanitizers PRIVATE mcpdesk_sanitizers)
foreach(fault heap-use-after-free overflow leak)
    mcpdesk_add_test(sanitizers/${fault} COMMAND sh -c "env -i $<TARGET_FILE:test-sanitizers> ${fault} || true")
    set_tests_properties(sanitizers/${fault} PROPERTIES
        PASS_REGULAR_EXPRESSION "SUMMARY: [^\n]*(${fault}|undefined-behavior).*failed by a sanitizer" RUN_SERIAL ON)
endforeach()
