include(../soak/ScriptTests.cmake)
mcpdesk_script_tests(released)
