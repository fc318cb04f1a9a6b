include(ScriptTests.cmake)
mcpdesk_script_tests(soak)
# `./dev soak` runs it at full length.
mcpdesk_script_test(soak/Kills kills.mjs --kills 14)
