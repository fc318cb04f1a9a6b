mcpdesk_tests(desk LINK mcpdesk_desk)

include(../soak/ScriptTests.cmake)
mcpdesk_script_tests(desk)
