mcpdesk_tests(sandbox LINK mcpdesk_json PkgConfig::httplib NEEDS mcpdesk-sandbox)
