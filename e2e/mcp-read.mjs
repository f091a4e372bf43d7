// Prints a page as the official MCP client gets it, with the few variables that this client passes on by default.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [skeg, url, ...flags] = process.argv.slice(2);
const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({ command: skeg, args: ['mcp', ...flags] }));
console.log((await client.callTool({ name: 'open', arguments: { url } })).content[0].text);
await client.close();
