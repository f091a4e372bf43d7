// Relays tool calls to a server through the official MCP client: a line of JSON in, a line of JSON out.
// usage: node client.mjs COMMAND [ARGUMENT…]
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'apps', version: '1' });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
for await (const line of createInterface({ input: process.stdin })) {
  const { content, isError } = await client.callTool(JSON.parse(line), undefined, { timeout: 120_000 });
  console.log(JSON.stringify({ text: content.map((part) => part.text).join('\n'), isError }));
}
await client.close();
