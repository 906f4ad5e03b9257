// How generated source files are laid out, whatever their language.

export const BANNER = "// Generated from protocol/schema.json by `npm run generate`. Do not edit.";

const WIDTH = 120;

/** `text` as lines that start with `prefix` and fit the project's width. */
export function wrap(text: string, prefix: string): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line !== "" && prefix.length + line.length + 1 + word.length > WIDTH) {
      lines.push(prefix + line);
      line = "";
    }
    line += line === "" ? word : ` ${word}`;
  }
  return line === "" ? lines : [...lines, prefix + line];
}

/** Joins groups of lines with an empty line between them. */
export function paragraphs(groups: string[][]): string {
  return groups.map((lines) => lines.join("\n") + "\n").join("\n");
}
