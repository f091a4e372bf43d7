import { expectText } from '../bench.mjs';
import { FRAME_COUNTS } from '../pages.mjs';
import { milliseconds, verdict } from '../report.mjs';

/** Ten times the frames may take this many times as long. */
const ABOUT_LINEAR = 12;

export default async function frames(bench) {
  const { skeg } = bench;
  const times = [];
  for (const count of FRAME_COUNTS) {
    const firstSnapshot = async () => {
      await skeg.open(bench.smallPage);
      await skeg.open(bench.page(`frames-${count}`));
      await skeg.run('wait', '--load', 'load');
      const result = await skeg.run('snapshot', '-i');
      for (let i = 0; i < count; i++) expectText(skeg, result.stdout, `button "Pay ${i}"`);
      return result;
    };
    times.push((await bench.time(3, firstSnapshot, [skeg])).skeg);
  }
  await skeg.open(bench.smallPage); // the groups that follow should not share the memory with it
  const growth = times.at(-1) / times[0];
  const row = {
    work: 'the first `snapshot -i`',
    ...Object.fromEntries(FRAME_COUNTS.map((count, i) => [`${count} frames`, milliseconds(times[i])])),
    ...verdict(`at most ${ABOUT_LINEAR}×`, growth <= ABOUT_LINEAR, `${growth.toFixed(1)}×`),
  };
  return { title: 'Frames', rows: [row], note: 'Only skeg. Each frame holds one button.' };
}
