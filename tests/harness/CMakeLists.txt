mcpdesk_library(harness PUBLIC mcpdesk_json Qt6::Test Qt6::Network)
set_property(SOURCE Paths.cpp PROPERTY COMPILE_DEFINITIONS MCPDESK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

include(../soak/ScriptTests.cmake)
mcpdesk_script_test(harness/IsolationTest IsolationTest.mjs ${CMAKE_CTEST_COMMAND} ${PROJECT_BINARY_DIR})
