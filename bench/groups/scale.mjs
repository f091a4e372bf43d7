import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expectText } from '../bench.mjs';
import { milliseconds, verdict } from '../report.mjs';
import { findRef } from '../tools.mjs';

const SIZES = [10_000, 30_000, 100_000];
const ELEMENTS_PER_ROW = 5;
const ROUNDS = 5;
/** Ten times the elements may take this many times as long. */
const ABOUT_LINEAR = 15;

function page(rows) {
  const row = (_, i) => `<div><b>Order ${i}</b> <span><i>open</i></span> <button>Pay ${i}</button></div>`;
  return `<!doctype html><title>Orders</title><script>let paid = 0;
onclick = () => { said.textContent = 'Payment ' + ++paid; };
</script><p id=said role=status></p>${Array.from({ length: rows }, row).join('')}`;
}

/** Returns the median times on a page of this many elements, by the work done. */
async function measure(bench, size) {
  const { skeg } = bench;
  const rows = size / ELEMENTS_PER_ROW;
  const last = `button "Pay ${rows - 1}"`;
  const file = path.join(bench.directory, `${size}.html`);
  fs.writeFileSync(file, page(rows));
  await skeg.open(pathToFileURL(file).href);
  const ref = findRef((await skeg.run('snapshot')).stdout, last);
  const time = async (work) => (await bench.time(ROUNDS, (_, round) => work(round), [skeg])).skeg;
  const checked = async (wanted, ...command) => {
    const result = await skeg.run(...command);
    expectText(skeg, result.stdout, wanted);
    return result;
  };
  const snapshot = async (...flags) => {
    await skeg.evaluate(`document.querySelector('button').textContent += '.'`); // so that no cache is timed
    return checked(last, 'snapshot', ...flags);
  };
  return {
    '`snapshot`': await time(() => snapshot()),
    '`snapshot -i`': await time(() => snapshot('-i')),
    '`click`': await time((round) => checked(`Payment ${round}`, 'click', skeg.target(ref))),
  };
}

export default async function scale(bench) {
  const times = [];
  for (const size of SIZES) times.push(await measure(bench, size));
  await bench.skeg.open(bench.smallPage); // the groups that follow should not share the memory with it
  const rows = Object.keys(times[0]).map((work) => {
    const growth = times.at(-1)[work] / times[0][work];
    return {
      work,
      ...Object.fromEntries(
        SIZES.map((size, i) => [`${size.toLocaleString('en')} elements`, milliseconds(times[i][work])]),
      ),
      ...verdict(`at most ${ABOUT_LINEAR}×`, growth <= ABOUT_LINEAR, `${growth.toFixed(1)}×`),
    };
  });
  return { title: 'Scale', rows, note: 'Only skeg. The page is one long list, and the click is on its last row.' };
}
