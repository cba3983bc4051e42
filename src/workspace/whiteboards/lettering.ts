// The server has no fonts, so it estimates. Excalidraw measures a text properly when someone next edits it.
import type { Size } from "./geometry.ts";

export const LINE_HEIGHT = 1.25;

/** In ems, for Excalifont, and on the generous side. */
const WIDTHS: [RegExp, number][] = [
  [/\p{Mark}/u, 0],
  [/[iljI.,:;!'|]/, 0.3],
  [/[ frt()-]/, 0.45],
  [/[mwMW@%]/, 0.8],
  [/[\p{Lu}\d]/u, 0.68],
  [/[\u{1100}-\u{11ff}\u{2600}-\u{10ffff}]/u, 1.1],
];
const USUAL_WIDTH = 0.56;

const emsOf = (text: string) =>
  [...text].reduce((sum, letter) => sum + (WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? USUAL_WIDTH), 0);

/** A word, or one character of a script that is written without spaces. Each takes the spaces after it. */
const PIECES = /[\u3000-\u9fff] *|[^ \u3000-\u9fff]{1,40} *| +/gu;

export type Lettering = Size & { text: string; originalText: string; fontSize: number };

/** Breaks a text between words. A word that is too long stays whole, and makes the result wider. */
export function letter(originalText: string, fontSize: number, maxWidth: number): Lettering {
  const lines = originalText.split(/\r?\n/).flatMap((paragraph) => {
    const wrapped = [];
    let [line, ems] = ["", 0];
    for (const piece of paragraph.match(PIECES) ?? []) {
      if (line && (ems + emsOf(piece.trimEnd())) * fontSize > maxWidth) {
        wrapped.push(line.trimEnd());
        [line, ems] = ["", 0];
      }
      [line, ems] = [line + piece, ems + emsOf(piece)];
    }
    return [...wrapped, line.trimEnd()];
  });
  const width = Math.ceil(Math.max(...lines.map(emsOf)) * fontSize);
  return { text: lines.join("\n"), originalText, fontSize, width, height: lines.length * fontSize * LINE_HEIGHT };
}

/** `room` is how much larger than its label a shape must be. `wrapAt` is in ems. */
const FITS = {
  rectangle: { room: 1, padding: 18, wrapAt: 10, least: { width: 180, height: 64 } },
  ellipse: { room: Math.SQRT2, padding: 10, wrapAt: 8, least: { width: 160, height: 68 } },
  diamond: { room: 2, padding: 6, wrapAt: 6, least: { width: 180, height: 110 } },
};
/** What Excalidraw keeps clear around a label. */
const LEAST_PADDING = 5;

/** A shape's size and its label. A size that was asked for is kept, unless the label would not fit. */
export function fit(type: keyof typeof FITS, words: string, fontSize: number, asked: Partial<Size>) {
  const { room, padding, wrapAt, least } = FITS[type];
  const label = letter(words, fontSize, asked.width ? asked.width / room - 2 * LEAST_PADDING : wrapAt * fontSize);
  function lengthOf(side: keyof Size) {
    const needed = words ? (label[side] + 2 * (asked[side] ? LEAST_PADDING : padding)) * room : 1;
    return Math.ceil(Math.max(asked[side] || least[side], needed));
  }
  return { label, width: lengthOf("width"), height: lengthOf("height") };
}
