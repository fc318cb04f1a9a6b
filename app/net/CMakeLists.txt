mcpdesk_library(net PUBLIC mcpdesk_secrets Qt6::Network PRIVATE PkgConfig::httplib)
