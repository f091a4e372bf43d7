// The large pages: saved ones from ../shared where that is there, and generated ones, which every clone has.
import fs from 'node:fs';
import path from 'node:path';

export const SHARED = path.join(import.meta.dirname, '..', '..', 'shared');

const WORDS = 'harbour tide keel mooring chart anchor ferry beacon channel rope sail quay current buoy pilot'.split(
  ' ',
);
const words = (seed, count) =>
  Array.from({ length: count }, (_, i) => WORDS[(seed * 7 + i * i) % WORDS.length]).join(' ');
const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('\n');
const link = (i) => `<a href="/topics/${i}">${words(i, 2)} ${i}</a>`;

const site = (title, main) => `<!doctype html><title>${title}</title>
<header><nav aria-label="Sections"><ul>${repeat(40, (i) => `<li>${link(i)}</li>`)}</ul></nav>
<form><label>Search <input name="q"></label><button>Go</button></form></header>
<main><h1>${title}</h1>${main}</main><footer>${repeat(30, (i) => link(100 + i))}</footer>`;

const story = (
  i,
) => `<article><div><h2><a href="/stories/${i}">${words(i, 7)} ${i}</a></h2><p>${words(i + 1, 25)}</p></div>
<div><span>By ${link(i)}</span> <time>${1 + (i % 23)} hours ago</time> <button>Save</button></div></article>`;

const section = (i) => `<section><h2>${words(i, 3)} ${i}</h2>
${repeat(4, (p) => `<p>${repeat(6, (s) => `${words(i + p + s, 12)} <i>${words(s, 1)}</i> ${link(i * 24 + p * 6 + s)}.`)}</p>`)}
<table>${repeat(6, (row) => `<tr><th>${link(row)}</th>${repeat(4, (cell) => `<td>${i * row + cell}</td>`)}</tr>`)}</table></section>`;

function saved(folder) {
  const directory = path.join(SHARED, 'pages', folder);
  const files = fs.existsSync(directory) ? fs.readdirSync(directory) : [];
  return Object.fromEntries(
    files.map((file) => [path.basename(file, '.html'), fs.readFileSync(path.join(directory, file))]),
  );
}

/** HTML by page name, by set. A set that is not here is empty. */
export const PAGE_SETS = {
  'pages/real': saved('real'),
  'pages/more': saved('more'),
  generated: {
    'generated-news': site('News', repeat(180, story)),
    'generated-wiki': site('Wiki', repeat(100, section)),
  },
};

export const FRAME_COUNTS = [50, 500];

const framed = (count) =>
  `<!doctype html><title>Frames</title>${repeat(count, (i) => `<iframe srcdoc="<button>Pay ${i}</button>"></iframe>`)}`;

export const PAGES = Object.assign(
  Object.fromEntries(FRAME_COUNTS.map((count) => [`frames-${count}`, framed(count)])),
  ...Object.values(PAGE_SETS),
);

export const HAS_SAVED_PAGES = 'bbc-1' in PAGES;

/** The pages that are timed, the largest last. */
export const LARGE_PAGES = HAS_SAVED_PAGES ? ['bbc-1', 'nytimes-1', 'wikipedia-2'] : Object.keys(PAGE_SETS.generated);
