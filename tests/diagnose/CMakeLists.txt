mcpdesk_tests(diagnose KEYRING LINK mcpdesk_diagnose NEEDS mcpdesk-cli mcpdesk-sandbox)
include(../soak/ScriptTests.cmake)
mcpdesk_script_tests(diagnose)
