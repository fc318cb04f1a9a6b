mcpdesk_tests(support KEYRING LINK mcpdesk_support NEEDS mcpdesk-cli mcpdesk-sandbox)
include(../soak/ScriptTests.cmake)
mcpdesk_script_tests(support)
