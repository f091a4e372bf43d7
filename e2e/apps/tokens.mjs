// Prints the tokens of a JSON list of texts, counted as bench/tokenizer.mjs does. That one needs the benchmark's peers installed.
import { json } from 'node:stream/consumers';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** @type {string[]} */
const texts = await json(process.stdin);
console.log(String(texts.reduce((sum, text) => sum + countTokens(text, { disallowedSpecial: new Set() }), 0)));
