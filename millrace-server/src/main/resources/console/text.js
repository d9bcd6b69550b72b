/** Characters that show nothing, or that change how their neighbours show. */
const UNSEEN = /[^\P{Cc}\t\n\r]|[\p{Bidi_Control}\p{Cs}\p{Zl}\p{Zp}\u00ad\u200b\u2060\ufeff]/gu;
const GRAPHEMES = new Intl.Segmenter();

/** @param {string} character */
const hex = (character) => character.charCodeAt(0).toString(16).padStart(4, "0");

/**
 * Names each character that cannot be seen, so that none can reverse or hide other text.
 * @param {string} text
 */
export const visible = (text) => text.replace(UNSEEN, (character) => `‹U+${hex(character).toUpperCase()}›`);

/**
 * Does the same in JSON, which keeps its meaning.
 * @param {string} json
 */
export const visibleJson = (json) => json.replace(UNSEEN, (character) => `\\u${hex(character)}`);

/**
 * Cuts a text between two whole characters, as a reader sees them.
 * @param {string} text
 * @param {number} length
 */
export function shorten(text, length) {
  const first = GRAPHEMES.segment(text.slice(0, length + 2)).containing(length);
  return first === undefined ? text : `${text.slice(0, first.index)}…`;
}
