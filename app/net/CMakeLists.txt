mcpdesk_library(net PUBLIC mcpdesk_secrets Qt6::Network PRIVATE Boost::headers ZLIB::ZLIB)
set_source_files_properties(Peer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
