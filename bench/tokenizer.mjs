import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** Counts o200k tokens, reading any special token as plain text. */
export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
