// One script buys a kettle with every tool. It knows only what the tool has printed, and looks only when it must.
import { expectText } from '../bench.mjs';
import { cells, verdict } from '../report.mjs';
import { tokens } from '../tokenizer.mjs';
import { findRef } from '../tools.mjs';

const PATIENCE_MS = 15_000;
const FIELDS = [
  ['fill', 'textbox "Name"', 'Ann Example'],
  ['fill', 'textbox "Email"', 'ann@example.com'],
  ['fill', 'textbox "Address"', '1 Quay Street'],
  ['fill', 'textbox "Postcode"', '5003'],
  ['select', 'combobox "Country"', 'Norway'],
  ['select', 'combobox "Shipping"', 'priority'],
  ['fill', 'textbox "Card number"', '4242424242424242'],
  ['fill', 'textbox "Expiry"', '12/30'],
  ['fill', 'textbox "CVC"', '123'],
];
const TERMS = 'checkbox "I accept the terms"';
const ORDER = ['Ann Example', 'ann@example.com', '1 Quay Street, 5003, Norway', '1 × Kettle', 'priority', '€45'];

class Shopper {
  calls = 0;
  tokens = 0;
  /** What the tool has printed about the present page, and in its last call. */
  seen = '';
  last = '';

  constructor(tool, watchful) {
    this.tool = tool;
    this.watchful = watchful;
    this.searches = tool.canSearch && !watchful;
  }

  count({ args, stdout, stderr }) {
    this.last = stdout + stderr;
    this.seen += this.last;
    this.calls++;
    this.tokens += tokens(args.join(' ')) + tokens(this.last);
  }

  /** Looks until `shows` holds. Only the look that succeeds counts, so a tool that returns early loses nothing. */
  async lookUntil(shows, look) {
    for (const deadline = Date.now() + PATIENCE_MS; ; ) {
      const result = await look().catch((error) => ({ stdout: '', stderr: error.message }));
      if (shows(result.stdout)) return this.count(result);
      if (Date.now() > deadline) throw new Error(`${this.tool.name} is stuck at: ${result.stdout}${result.stderr}`);
    }
  }

  /** A tool that can search a page is asked for the one control that the shopper is after. */
  async find(label, from) {
    const ref = (text) => findRef(text, label, from);
    if (!ref(this.seen)) {
      this.seen = '';
      const words = from ?? label.split('"')[1];
      const look = this.searches ? [...this.tool.interactiveSnapshot, '--grep', words] : this.tool.interactiveSnapshot;
      await this.lookUntil(ref, () => this.tool.run(...look));
    }
    return this.tool.target(ref(this.last) ?? ref(this.seen));
  }

  async act(...args) {
    this.count(await this.tool.run(...args));
    // "Done" does not say what the page made of it.
    if (this.watchful && this.tool.name !== 'skeg') {
      this.seen = '';
      await this.lookUntil(Boolean, () => this.tool.run(...this.tool.interactiveSnapshot));
    }
  }

  async follow(label, flags = []) {
    const click = async () => {
      const target = await this.find(label);
      this.seen = '';
      await this.act('click', target, ...flags);
    };
    // A peer may drop the ref of a control whose name has changed. It pays for a new look, but not for the failed call.
    await (this.tool.name === 'skeg' ? click() : click().catch(click));
  }

  /** Makes sure of an outcome: from the last answer if that tells, else with the tool's smallest question. */
  async confirm(outcome, ask) {
    if (!outcome.test(this.last)) await this.lookUntil((text) => outcome.test(text), ask);
  }
}

async function orderByFields(shopper, check) {
  for (const [verb, label, value] of FIELDS) {
    const target = await shopper.find(label);
    await shopper.act(verb, target, value);
    await check(new RegExp(value, 'i'), 'get', 'value', target);
  }
  const terms = await shopper.find(TERMS);
  await shopper.act('check', terms);
  await check(/checked|true/i, 'is', 'checked', terms);
  await shopper.follow('button "Place order"');
}

/** The one answer must tell what became of each field. */
async function orderAtOnce(shopper) {
  const pairs = [];
  for (const [, label, value] of FIELDS) pairs.push(await shopper.find(label), value);
  await shopper.act('form', ...pairs, await shopper.find(TERMS), 'true', '--submit');
  const lines = shopper.last.toLowerCase().replaceAll(' ', '').split('\n');
  for (const [, label, value] of [...FIELDS, ['check', TERMS, 'checked']]) {
    const parts = [label, value].map((part) => part.toLowerCase().replaceAll(' ', ''));
    if (!lines.some((line) => parts.every((part) => line.includes(part))))
      throw new Error(`${shopper.tool.name} does not report ${label} in: ${shopper.last}`);
  }
}

async function buyKettle(bench, tool, { careful, watchful }) {
  const site = await bench.startDemoSite();
  await tool.open(bench.smallPage);
  const shopper = new Shopper(tool, watchful);
  const check = async (outcome, ...question) => careful && shopper.confirm(outcome, () => tool.run(...question));

  const glance = shopper.searches ? [] : tool.lookFlags;
  shopper.count(await tool.open(`${site}/shop`, ...glance));
  await shopper.act('click', await shopper.find('button "Reject all"'));
  const basket = shopper.searches ? undefined : await shopper.find('link "Basket'); // else the effect names it
  await shopper.act('click', await shopper.find('button "Add to basket"', 'Kettle'));
  await check(/Basket\s+1|Kettle added/, 'get', 'text', basket);
  await shopper.follow('link "Basket', glance);
  await shopper.follow('link "Go to checkout"', tool.lookFlags);
  await shopper.find('textbox "CVC"'); // one look at the whole form, its frame included
  await (tool.hasForm ? orderAtOnce(shopper) : orderByFields(shopper, check));
  await shopper.confirm(/Order 1041 confirmed/, () => tool.getTitle());

  const { stdout } = await tool.evaluate("fetch('/orders/1041').then((response) => response.text())");
  for (const fact of ORDER) expectText(tool, JSON.parse(stdout), fact);
  return shopper;
}

const atMost = (limit) => (figures) => verdict(`at most ${limit}`, figures.skeg <= limit, figures.skeg);

export default async function checkout(bench) {
  const least = await bench.byTool((tool) => buyKettle(bench, tool, {}));
  const canAsk = bench.tools.filter((tool) => tool.name !== 'playwright-cli');
  const careful = await bench.byTool((tool) => buyKettle(bench, tool, { careful: true }), canAsk);
  const watchful = await bench.byTool((tool) => buyKettle(bench, tool, { watchful: true }), canAsk);
  const row = (work, shoppers, measure, goal) => {
    const figures = cells(shoppers, (shopper) => shopper[measure]);
    return { work, ...cells(figures), ...goal?.(figures) };
  };
  return {
    title: 'A whole checkout',
    rows: [
      row('calls', least, 'calls', atMost(10)),
      row('tokens', least, 'tokens', atMost(1100)),
      row('calls, confirming each step', careful, 'calls'),
      row('tokens, confirming each step', careful, 'tokens'),
      row('calls, seeing what each action changed', watchful, 'calls'),
      row('tokens, seeing what each action changed', watchful, 'tokens'),
    ],
    note:
      'One command a call, and no batch; a tool that has a command for a whole form uses it. Tokens cover commands and answers. A tool is asked for a snapshot only when it has not yet ' +
      'shown the next control. "Confirming" also makes sure of the basket and of each field. ' +
      'skeg searches with `--grep` for a single control, and takes the form with `--look`. ' +
      '"Seeing" shows every page whole, and takes a `snapshot -i` after each action that does not report its effect. The server checks the order.',
  };
}
