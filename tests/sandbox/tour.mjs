// Signs in to the practice server at the given URL with the official SDK and the given scopes, and calls every tool that it lists.
import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import Ajv2020 from 'ajv/dist/2020.js';
import { connectWithScope } from '../interop/sdk-client.mjs';

const client = await connectWithScope(process.argv[2], process.argv[3]);
const { tools } = await client.listTools();
const uncalled = new Set(tools.map((tool) => tool.name));

async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert(!result.isError, `${name}: ${result.content[0].text}`);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  uncalled.delete(name);
  return result.structuredContent;
}

async function tourPaperclip() {
  const { companyId } = await call('paperclip_connection');
  const run = (name, args) => call(`paperclip_${name}`, { companyId, ...args });
  const { agents } = await run('list_agents');
  const { projects } = await run('list_projects');
  const { task } = await run('create_task', {
    requestId: randomUUID(), title: 'Tour', description: '', assigneeAgentId: agents[0].id, projectId: projects[0].id,
  });
  const { comment } = await run('add_comment', { taskId: task.id, requestId: randomUUID(), body: 'Hello' });
  assert.deepEqual((await run('read_task', { taskId: task.id })).comments, [comment]);
  const taskId = (await run('search_tasks', { query: 'lidar suppliers' })).tasks[0].id;
  const { documents } = await run('list_deliverables', { taskId });
  assert.deepEqual((await run('read_document', { taskId, key: documents[0].key })).document, documents[0]);
  assert.equal((await run('pending_approvals')).approvals.length, 2);

  const write = (name, args) => run(name, { requestId: randomUUID(), ...args });
  const ofTask = { taskId: task.id };
  await write('write_document', { ...ofTask, key: 'notes', document: { format: 'markdown', body: 'A', baseRevisionId: null } });
  assert.equal((await run('list_document_revisions', { ...ofTask, key: 'notes' })).revisions.length, 1);
  await write('update_agent', { agentId: agents[0].id, changes: { budgetMonthlyCents: 500 } });
  assert.equal((await run('get_agent', { agentId: agents[0].id })).agent.budgetMonthlyCents, 500);
  const sha256 = createHash('sha256').update('hi').digest('hex');
  const upload = await write('get_upload_url', { ...ofTask, filename: 'a.txt', contentType: 'text/plain', byteSize: 2, sha256 });
  const { attachment } = await (await fetch(upload.url, { method: upload.method, headers: upload.headers, body: 'hi' })).json();
  assert.equal(await (await fetch((await run('get_download_url', { attachmentId: attachment.id })).url)).text(), 'hi');
  await write('finish_task', ofTask);
  const { operationId } = (await run('search_api', { query: 'read_task' })).operations[0];
  assert.equal((await run('call_api', { operationId, arguments: { companyId, ...ofTask } })).task.status, 'done');
}

async function tourDeputise() {
  for (const name of ['get_account_status', 'get_credits', 'list_my_agents', 'list_chats']) await call(name);
  const { agentId } = await call('create_agent', { name: 'Tour', topics: [{ name: 'Trains' }] });
  const run = (name, args) => call(name, { agentId, ...args });
  await run('update_agent_configuration', { additionalInstructions: ['Be brief.'] });
  const { topics } = await run('set_agent_topics', await run('get_agent_topics'));
  await run('set_agent_facts', { facts: [{ label: 'Platform', details: 'Nine.', topicId: topics[0].id }] });
  assert.deepEqual((await run('get_agent_configuration')).facts, (await run('get_agent_facts')).facts);
  await run('share_agent', { email: 'guest@example.test' });
  assert.equal((await run('list_agent_shares')).shares.length, 2);

  const { chatId, messageId } = await run('start_chat', { message: 'Remember my seat.' });
  await call('respond_to_memory_suggestion', { messageId, action: 'save' });
  await call('rate_message', { messageId, rating: 'good' });
  await call('send_message', { chatId, message: 'Urgent: escalate this.' });
  await call('chat_status', { chatId });
  const { escalationId } = (await call('list_escalated_questions')).questions[0];
  await call('answer_escalation', { escalationId, answer: 'Yes.', save: { memory: { content: 'Asked once.' } } });
  await call('save_escalation_answer', { escalationId, fact: { label: 'Seats', details: 'Free.', topicId: null } });
  assert.equal((await call('chat_thread', { chatId })).totalMessages, 5);
  await call('report_message', { messageId, summary: 'A test.' });

  const { memoryId } = await run('add_memory', { content: 'One' });
  await call('update_memory', { memoryId, content: 'Two' });
  assert.equal((await run('list_memory')).notes.length, 3);
  await call('remove_memory', { memoryId });
  await run('clear_memory');
  await run('delete_agent');
  // The SDK holds a failure to the output schema too.
  const failure = await client.callTool({ name: 'get_agent_facts', arguments: { agentId } });
  assert.equal(failure.structuredContent.error.code, 'AGENT_NOT_FOUND');

  for (const { uri } of (await client.listResources()).resources) await client.readResource({ uri });
  for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt({ name, arguments: { purpose: 'x' } });
}

const ajv = new Ajv2020({ validateFormats: false, allowUnionTypes: true });
for (const schema of tools.flatMap((tool) => [tool.inputSchema, tool.outputSchema ?? {}])) ajv.compile(schema);
await (client.getServerVersion().name === 'paperclip' ? tourPaperclip() : tourDeputise());
assert.deepEqual([...uncalled], []);
await client.close();
console.log(tools.length);
