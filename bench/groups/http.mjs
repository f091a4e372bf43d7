// surfagent's routes, over one standing HTTP connection for each client.
import http from 'node:http';
import { expectText, median } from '../bench.mjs';
import { LARGE_PAGES } from '../pages.mjs';
import { milliseconds, verdict } from '../report.mjs';

const ROUNDS = 15;
const GOAL_PAGE = LARGE_PAGES.at(-2);
const ACTION_GOAL_MS = 60;
const LOAD = { clients: 16, tabs: 8, seconds: 30 };

/** Returns a function that posts to a route, and throws unless it succeeds. */
function client(origin) {
  const agent = new http.Agent({ keepAlive: true });
  return async (route, body) => {
    const start = performance.now();
    const response = await new Promise((resolve, reject) => {
      http
        .request(origin + route, { method: 'POST', agent }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body));
    });
    const text = Buffer.concat(await response.toArray()).toString();
    const ms = performance.now() - start;
    const reply = JSON.parse(text);
    if (response.statusCode !== 200 || reply.error || reply.filled?.some((field) => !field.success))
      throw new Error(`${route} gave ${response.statusCode}: ${text.slice(0, 500)}`);
    return { ms, text, reply };
  };
}

async function openTab(post, url) {
  return (await post('/recon', { url, keepTab: true })).reply.tabId;
}

/** What is added to the page before each call. A link makes skeg work out its selectors anew. */
const CHANGES = {
  button: (round) => `<button style="position:absolute;top:-1px">Change ${round}</button>`,
  link: (round) => `<a href="/${round}" style="position:absolute;top:-1px">Change ${round}</a>`,
};

/** Times `/recon` and the bare walk by turns. */
async function reconRow({ bench, post, time }, tab, page, change) {
  const [recons, walks] = [[], []];
  for (let pass = 0; pass < (page === GOAL_PAGE ? 3 : 1); pass++) {
    await post('/navigate', { tab, url: bench.page(page) });
    await post('/recon', { tab });
    const once = async (round) => {
      const expression = `document.body.insertAdjacentHTML('afterbegin', '${CHANGES[change](round)}')`;
      await post('/eval', { tab, expression });
      const result = await post('/recon', { tab });
      expectText(bench.skeg, result.text, `"Change ${round}"`);
      return result;
    };
    recons.push(await time(once));
    walks.push(await bench.bareWalk(page));
  }
  const [ms, walk] = [median(recons), walks[0] && median(walks)];
  return {
    work: `\`/recon\`, ${page}, after a new ${change}`,
    skeg: milliseconds(ms),
    'raw Chrome': milliseconds(walk),
    ...(page === GOAL_PAGE && walk && verdict('within 3.5× the walk', ms <= 3.5 * walk, `${(ms / walk).toFixed(1)}×`)),
  };
}

async function reconRows(bench, post, time) {
  const rows = [];
  const tab = await openTab(post, bench.smallPage);
  for (const page of LARGE_PAGES) {
    await post('/navigate', { tab, url: bench.page(page) });
    const [full, slim] = [await post('/recon', { tab }), await post('/recon', { tab, mode: 'slim' })];
    const saved = 100 * (1 - slim.text.length / full.text.length);
    for (const change of page === GOAL_PAGE ? ['button', 'link'] : ['button']) {
      rows.push(await reconRow({ bench, post, time }, tab, page, change));
    }
    rows.push({
      work: `slim against full, ${page}`,
      skeg: `${slim.text.length} of ${full.text.length} chars`,
      ...verdict('85% smaller', saved >= 85, `${saved.toFixed(1)}%`),
    });
  }
  return rows;
}

async function actionRows(bench, post, time) {
  const site = await bench.startDemoSite();
  const tab = await openTab(post, site);
  await post('/dismiss', { tab });
  const actions = [
    ['/click', '/shop', () => ({ selector: '#add-kettle' }), (round) => `Basket ${round}`],
    [
      '/fill',
      '/articles',
      (round) => ({ fields: [{ selector: '#query', value: `tides ${1000 + round}` }] }),
      () => 'filled',
    ],
    [
      '/fill',
      '/checkout',
      (round) => ({ fields: [{ selector: '#name', value: `Ann K ${1000 + round}` }] }),
      () => 'filled',
      ', where a script hears each key',
    ],
    [
      '/scroll',
      '/articles',
      (round) => ({ direction: round % 2 ? 'down' : 'up', amount: 50 }),
      (round) => `"scrollY":${round % 2 ? 50 : 0}`,
    ],
    ['/eval', '/articles', (round) => ({ expression: `document.title + ${round}` }), (round) => `Slipway${round}`],
  ];
  const rows = [];
  for (const [route, page, body, shows, remark = ''] of actions) {
    await post('/navigate', { tab, url: site + page });
    await post('/recon', { tab });
    const ms = await time(async (round) => {
      const result = await post(route, { tab, ...body(round) });
      expectText(bench.skeg, result.text, shows(round));
      return result;
    });
    rows.push({
      work: `\`${route}\`${remark}`,
      skeg: milliseconds(ms),
      ...verdict(`${ACTION_GOAL_MS} ms`, ms <= ACTION_GOAL_MS, milliseconds(ms)),
    });
  }
  return rows;
}

/** Clients share tabs, and at the end each tab must have counted every click that was answered. */
async function loadRow(bench, origin) {
  const post = client(origin);
  const tabs = [];
  for (let i = 0; i < LOAD.tabs; i++) tabs.push({ tab: await openTab(post, bench.smallPage), clicks: 0 });
  const errors = [];
  let calls = 0;
  const end = performance.now() + LOAD.seconds * 1000;
  const work = async (_, index) => {
    const [own, shared] = [client(origin), tabs[index % tabs.length]];
    const { tab } = shared;
    const cycle = [
      () => own('/click', { tab, selector: '#go' }).then(() => shared.clicks++),
      () => own('/fill', { tab, fields: [{ selector: '#note', value: `client ${index}` }] }),
      () => own('/recon', { tab }),
      () => own('/read', { tab }),
      () => own('/eval', { tab, expression: 'note.value' }),
    ];
    for (let step = index; performance.now() < end; step++, calls++) {
      await cycle[step % cycle.length]().catch((error) => errors.push(error.message));
    }
  };
  await Promise.all(Array.from({ length: LOAD.clients }, work));
  for (const { tab, clicks } of tabs) {
    const counted = Number((await post('/eval', { tab, expression: 'count.textContent' })).reply.result);
    if (counted !== clicks) errors.push(`a tab counted ${counted} of ${clicks} clicks`);
  }
  if (errors.length) console.error(errors[0]);
  return {
    work: `${LOAD.clients} clients on ${LOAD.tabs} tabs for ${LOAD.seconds} s`,
    skeg: `${(calls / LOAD.seconds).toFixed(0)} calls/s`,
    ...verdict('no error', !errors.length, `${errors.length} in ${calls} calls`),
  };
}

export default async function routes(bench) {
  const skeg = bench.newTool();
  await skeg.run('open');
  const server = await bench.startServer(skeg.program, ['start', '--port', '0'], { env: skeg.env });
  const origin = `http://127.0.0.1:${server.line.match(/:(\d+)/)[1]}`;
  const post = client(origin);
  const time = async (work) => (await bench.time(ROUNDS, (_, round) => work(round), [skeg])).skeg;
  const maps = await reconRows(bench, post, time);
  const rows = [...maps, ...(await actionRows(bench, post, time)), await loadRow(bench, origin)];
  await server.stop();
  await skeg.stop();
  return {
    title: 'HTTP API',
    rows,
    note: 'Whole requests on a warm tab, named by its id. The DOM changes before each `/recon`. Actions run on the practice site, and `/fill` types ten keys.',
  };
}
