mcpdesk_library(cli PUBLIC mcpdesk_diagnose PRIVATE CLI11::CLI11)
set_source_files_properties(Options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
mcpdesk_program(mcpdesk-cli mcpdesk_cli)
