# These run under caps on memory and CPU time, which a sanitizer's own memory would break.
include(../soak/ScriptTests.cmake)
mcpdesk_script_tests(limits)
if(LINUX)
    mcpdesk_tests(limits WIDGETS LINK mcpdesk_shell)
endif()
