// A stdio server with one tool for each form case.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const cases = JSON.parse(readFileSync(new URL("../cases/form-cases.json", import.meta.url), "utf8"));
const results = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "cases", version: "1" } },
  "tools/list": { tools: cases.map(({ name, inputSchema }) => ({ name, inputSchema })) },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
