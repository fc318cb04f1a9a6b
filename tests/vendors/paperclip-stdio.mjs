// Stands in for Paperclip's published stdio server, which has the name of the HTTP endpoint and other tools.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'paperclip', version: '0.1.0' });
for (const name of ['paperclipMe', 'paperclipGetIssue']) server.registerTool(name, {}, () => ({ content: [] }));
await server.connect(new StdioServerTransport());
