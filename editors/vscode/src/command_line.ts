// Arguments as one line of text. Quotes and backslashes work as in a shell, and nothing is expanded.

const piece = /(?<space>\s+)|'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|\\(?<escaped>.)|(?<plain>[^\s'"\\]+)/gsuy;

/** Undefined if a quote is left open, or a backslash ends the line. */
export function splitArguments(line: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let length = 0;
  for (const { 0: text, groups = {} } of line.matchAll(piece)) {
    length += text.length;
    if (groups.space === undefined) {
      const quoted = groups.single ?? groups.double?.replace(/\\(["\\$`])/g, "$1");
      word = (word ?? "") + (quoted ?? groups.escaped ?? text);
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (length < line.length) return undefined;
  return word === undefined ? words : [...words, word];
}
