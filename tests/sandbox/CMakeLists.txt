mcpdesk_tests(sandbox LINK mcpdesk_json Qt6::Network PkgConfig::httplib NEEDS mcpdesk-sandbox)
