// skeg mcp through the official client. TestMCP in mcp_test.go sets the stage and runs this.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { countTokens } from 'gpt-tokenizer';

const [skeg, address, site] = process.argv.slice(2);
const cli = async (...args) => (await promisify(execFile)(skeg, args)).stdout;
const stdio = (...flags) => new StdioClientTransport({ command: skeg, args: ['mcp', ...flags], env: process.env });
const http = () => new StreamableHTTPClientTransport(new URL(address));

async function connect(t, transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  t.after(() => client.close());
  const call = (name, args = {}, options = {}) => client.callTool({ name, arguments: args }, undefined, options);
  const text = async (name, args) => {
    const result = await call(name, args);
    assert.ok(!result.isError, result.content[0].text);
    return result.content[0].text;
  };
  return { client, call, text };
}

async function eventually(what, holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await pause(100)) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
  }
}

const closes = (mark) => eventually('the tab is closed', async () => !(await cli('tab')).includes(mark));

test('the default tools are few, small and annotated', async (t) => {
  const { client } = await connect(t, stdio());
  const { tools } = await client.listTools();
  const tokens = countTokens(JSON.stringify(tools));
  t.diagnostic(`${tools.length} tools, ${tokens} tokens`);
  assert.ok(tools.length >= 10 && tools.length <= 19 && tokens < 3000);
  await assert.rejects(client.callTool({ name: 'eval', arguments: {} }), /--tools eval/);
  const readOnly = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations.readOnlyHint]));
  assert.deepEqual([readOnly.snapshot, readOnly.click, readOnly.eval], [true, false, undefined]);

  const every = (await (await connect(t, stdio('--tools', 'all'))).client.listTools()).tools.map((tool) => tool.name);
  assert.ok(every.includes('eval') && every.includes('tab_new') && !every.includes('kill'));
  assert.ok(every.every((name) => /^[a-z_]+$/.test(name) && !name.startsWith('route')));
});

for (const [name, transport] of Object.entries({ stdio, http })) {
  test(`a task over ${name}`, async (t) => {
    const { client, call, text } = await connect(t, transport());
    assert.match(await text('open', { url: `${site}/?${name}` }), /Till/);
    const [, pay] = (await text('snapshot', { interactive: true })).match(/button "Pay" \[ref=(e\d+)\]/);
    assert.match(await text('fill', { target: 'input', text: 'Ada' }), /"Ada"/);
    assert.match(await text('click', { target: pay }), /Sure\?/);
    assert.match(await text('dialog', { accept: false }), /Kept/);
    await text('click', { target: pay });
    assert.match(await text('dialog', { accept: true }), /Paid/);

    const steps = [
      { command: 'form', args: { fields: ['input', 'Bo'] } },
      { command: 'click', args: { target: 'button' } },
      { command: 'dialog', args: { accept: true } },
    ];
    assert.match(await text('batch', { steps }), /1\. .*\n.*"Bo"[\s\S]*2\. [\s\S]*Sure\?[\s\S]*3\. .*accepted/);

    const [, image] = (await call('screenshot')).content;
    assert.equal(image.mimeType, 'image/png');
    assert.equal(Buffer.from(image.data, 'base64').toString('latin1', 1, 4), 'PNG');

    for (const [tool, args, says] of [
      ['click', { target: '@e9999' }, /unknown_ref[\s\S]*next: skeg snapshot/],
      ['click', { target: 7 }, /target/],
      ['wait', { fn: 'true' }, /no field "fn"/],
      ['click', { ref: pay }, /no field "ref"; did you mean "target"/],
      ['batch', { steps: [{ command: 'reload' }] }, /nothing was run[\s\S]*--tools reload/],
      ['wait', { text: 'Never', timeout: 50 }, /timeout/],
    ]) {
      const failed = await call(tool, args);
      assert.ok(failed.isError);
      assert.match(failed.content[0].text, says);
    }

    // An hour's wait holds the tab, so the next call answers only if cancelling has stopped it.
    await assert.rejects(call('wait', { target: '3600000' }, { signal: AbortSignal.timeout(500) }));
    assert.match(await text('read'), /Paid/);

    const other = await connect(t, transport());
    await other.text('open', { url: `${site}/long` });
    const first = await other.text('snapshot');
    assert.ok(countTokens(first) < 4400, `${countTokens(first)} tokens`);
    const [, from] = first.match(/--from (\d+)/);
    assert.doesNotMatch(await other.text('snapshot', { from: Number(from) }), /"Row 0"/);
    assert.match(await text('snapshot'), /Till/);

    // It leaves in the middle of a call.
    call('wait', { target: '3600000' }).catch(() => {});
    await client.close();
    await closes(`?${name}`);
    assert.match(await other.text('snapshot', { grep: 'Row 2999' }), /Row 2999/);
  });
}

test('a session that is ended closes all its tabs', async (t) => {
  const transport = http();
  const { text } = await connect(t, transport);
  await text('open', { url: `${site}/?ended` });
  assert.equal(await text('get_text', { target: 'button' }), 'Pay');
  await transport.terminateSession();
  await closes('?ended');
});

test('a tab that the user has named stays', async (t) => {
  const { client, text } = await connect(t, stdio('--tabname', 'kept'));
  await text('open', { url: site });
  await client.close();
  assert.equal(await cli('--tabname', 'kept', 'get', 'title'), 'Till\n');
});

test('a web page is refused', async () => {
  const reply = await fetch(address, { method: 'POST', headers: { origin: site } });
  assert.equal(reply.status, 403);
});

test('a handoff outlasts the time that its client would wait in silence', async (t) => {
  const { call } = await connect(t, stdio('--tabname', 'patient'));
  const told = [];
  const onprogress = ({ message }) => told.push(message);
  const waiting = call('handoff', { message: 'Log in', wait: true }, { onprogress, resetTimeoutOnProgress: true });
  await Promise.race([waiting, eventually('progress has come twice', () => told.length > 1)]);
  assert.match(told.at(-1), /Log in/);
  await cli('--tabname', 'patient', 'handoff', 'done');
  assert.match((await waiting).content[0].text, /The person is done/);
});

test('a handoff that was cut off is resumed', async (t) => {
  const { call, text } = await connect(t, stdio('--tabname', 'hasty'));
  const inTab = (...args) => cli('--tabname', 'hasty', ...args);
  const cutOff = async (message) => {
    // A client that runs out of time sends the same cancellation.
    const giveUp = new AbortController();
    const onprogress = (told) => told.message.includes(message) && giveUp.abort();
    await assert.rejects(call('handoff', { message, wait: true }, { onprogress, signal: giveUp.signal }));
    await text('wait', { text: 'Pay' }); // which has the tab only once the handoff has left it
  };
  await text('open', { url: site });
  await cutOff('Sign it');
  await inTab('handoff', 'done');
  assert.match(await text('handoff', { message: 'Sign it' }), /The person is done/);

  await cutOff('Sign again');
  await text('fill', { target: 'input', text: 'Ada' });
  await assert.rejects(inTab('handoff', 'done'), /no handoff is waiting/);
});
