mcpdesk_library(json PUBLIC Qt6::Concurrent PRIVATE simdjson::simdjson)
# The error type lives in the lowest target, since all others return it.
target_sources(mcpdesk_json PRIVATE ../Error.cpp)
set_source_files_properties(Parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
