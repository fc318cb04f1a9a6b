<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.mcpdesk.McpDesk</id>
  <name>MCP Desk</name>
  <summary>Inspect, call and look after MCP servers</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      MCP Desk is a native console for Model Context Protocol servers. It signs in, lists tools and their schemas,
      runs calls from generated forms, and shows and revokes the connections that assistants hold to an account.
    </p>
  </description>
  <launchable type="desktop-id">io.mcpdesk.McpDesk.desktop</launchable>
  <provides>
    <binary>mcpdesk</binary>
    <binary>mcpdesk-cli</binary>
    <binary>mcpdesk-sandbox</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
