import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Skip } from '../bench.mjs';
import { verdict } from '../report.mjs';

const PAGES = ['/', '/articles', '/articles/tides', '/shop', '/basket', '/checkout', '/orders', '/login'];
const REST_MS = 2000;
const WATCH_MS = 5000;
const TICK_MS = 10;

/** The user and system time that a process has used. */
function cpuMilliseconds(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

function residentMegabytes(pid) {
  return (fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1] * 1024) / 1e6;
}

export default async function idle(bench) {
  if (process.platform !== 'linux') throw new Skip('it reads /proc');
  const site = await bench.startDemoSite();
  const skeg = bench.newTool();
  for (const [i, page] of PAGES.entries()) {
    await skeg.run('--tabname', `tab${i}`, 'open', site + page);
    await skeg.run('--tabname', `tab${i}`, 'snapshot');
  }
  const pid = Number.parseInt(fs.readFileSync(path.join(skeg.directory, 'sys', 'main.pid'), 'utf8'), 10);
  await sleep(REST_MS);
  const before = cpuMilliseconds(pid);
  await sleep(WATCH_MS);
  const cpu = cpuMilliseconds(pid) - before;
  const memory = residentMegabytes(pid);
  await skeg.stop();
  return {
    title: "skeg's daemon, idle with 8 tabs",
    rows: [
      { measure: 'resident memory', ...verdict('under 30 MB', memory < 30, `${memory.toFixed(1)} MB`) },
      { measure: `CPU in ${WATCH_MS / 1000} s`, ...verdict('none', cpu === 0, `${cpu} ms`) },
    ],
    note: `The tabs show the practice site. The kernel counts CPU time in steps of ${TICK_MS} ms.`,
  };
}
