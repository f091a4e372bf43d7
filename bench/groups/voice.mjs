import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { milliseconds, verdict } from '../report.mjs';

const ROUNDS = 15;
const DELAYS = [
  ['silence', 'start of speech to silence', 300],
  ['scroll', 'transcript to the scroll of "scroll down"', 50],
  ['click', 'transcript to the press of "click More"', 50],
  ['model', 'transcript to the model request', 50],
  ['speech', "the model's first sentence to the speech request", 10],
];

/** The stand-ins for the speech services are written in Go, so a Go benchmark takes the figures. */
export default async function voice() {
  const args = ['test', './internal/voice', '-run', '^$', '-bench', 'Delay', '-benchtime', `${ROUNDS}x`];
  const { stdout } = await promisify(execFile)('go', args, { cwd: fileURLToPath(new URL('../..', import.meta.url)) });
  const figure = (unit) => Number(stdout.match(new RegExp(`([\\d.]+) ${unit}\\b`))[1]);
  return {
    title: "skeg's share of the delays in a spoken conversation",
    rows: DELAYS.map(([name, delay, goal]) => ({
      delay,
      worst: milliseconds(figure(`${name}-worst-ms`)),
      ...verdict(`under ${goal} ms`, figure(`${name}-ms`) < goal, milliseconds(figure(`${name}-ms`))),
    })),
    note:
      `Medians of ${ROUNDS} rounds on a page with 300 links, with services that answer at once. Sound is measured ` +
      "inside Chrome, so the devices' own latency comes on top.",
  };
}
