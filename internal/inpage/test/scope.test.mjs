import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

// The scripts share one scope, in which a later function replaces an earlier one without a word from any checker.
test('no function is declared twice', () => {
  const folder = new URL('../js/', import.meta.url);
  const names = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.js'))
    .flatMap((file) => readFileSync(new URL(file, folder), 'utf8').match(/(?<=^(async )?function )\w+/gm) ?? []);
  assert.ok(names.includes('refresh'));
  assert.deepEqual(
    names.filter((name, index) => names.indexOf(name) !== index),
    [],
  );
});
