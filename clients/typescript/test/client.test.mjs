// The installed npm package against a real browser. TestClients in e2e sets the stage and runs a copy of this.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { SkegError, Tab } from 'skeg';

const launcher = 'node_modules/.bin/skeg';
const tab = new Tab();
await tab.open(process.env.SITE);

test('an action tells its effect', async () => {
  const words = '--json "Ærø" 山\\ $HOME';
  assert.equal((await tab.fill('input', words)).data.outcome, 'confirmed');
  assert.equal((await tab.getValue('input')).data.value, words);
  const paid = await tab.click('#pay');
  assert.equal(paid.data.effect.requests[0].status, 404);
  assert.match(paid.text, /Clicked button "Pay"/);
  assert.match((await tab.snapshot({ interactive: true })).text, /textbox "Name"/);
  assert.match((await tab.storageLocalGet('absent')).notes[0], /nothing is stored/);
  assert.equal((await tab.eval('"x".repeat(1.2e6)')).data.result.length, 1.2e6);
});

test('errors have codes', async () => {
  await assert.rejects(tab.click('#absent', { timeoutMs: 200 }), { code: 'not_found', acted: false, next: /snapshot/ });
  await assert.rejects(tab.snapshot({ interactiv: true }), { code: 'bad_argument', message: /"interactive"/ });
  await assert.rejects(new Tab(undefined, { flags: ['--read-only'] }).click('#pay'), { code: 'refused' });
  await assert.rejects(new Tab('any', { binary: '/absent/skeg' }).getUrl(), { code: 'daemon_error', acted: false });
  await assert.rejects(tab.eval('no('), SkegError);
});

test('a signal stops a command, and leaves the tab usable', async () => {
  const stop = new AbortController();
  const endless = tab.eval('new Promise(() => fetch("/begun"))', { signal: stop.signal });
  await fetch(`${process.env.SITE}/once-begun`);
  stop.abort();
  await assert.rejects(endless, { code: 'canceled', acted: true });
  await assert.rejects(tab.getTitle({ signal: stop.signal }), { code: 'canceled', acted: false });
  assert.equal((await tab.getTitle()).text, 'Till');
});

test('the launcher passes on streams, status and signals', async () => {
  assert.equal(spawnSync(launcher, ['get', 'title'], { encoding: 'utf8' }).stdout, 'Till\n');
  assert.equal(spawnSync(launcher, ['nonsense']).status, 1);
  const server = spawn(launcher, ['mcp']);
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
  assert.equal(JSON.parse(await once(server.stdout, 'data')).result.serverInfo.name, 'skeg');
  server.kill();
  const [, signal] = await once(server, 'close');
  assert.equal(signal, null, 'the launcher must outlast the program');
});
