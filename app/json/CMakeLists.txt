mcpdesk_library(json PUBLIC mcpdesk_base PRIVATE simdjson::simdjson)
set_source_files_properties(Parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
