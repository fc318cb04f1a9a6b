mcpdesk_tests(gateway KEYRING LINK mcpdesk_gateway NEEDS mcpdesk-cli mcpdesk-sandbox)

include(../soak/ScriptTests.cmake)
mcpdesk_script_tests(gateway)
