// Writes the reference part of docs/protocol.md.

import { paragraphs } from "./layout.js";
import { isPrimitive, type Enum, type FieldType, type Method, type Schema, type Struct } from "./schema.js";

const MARKER = "<!-- The rest of this page is generated from protocol/schema.json by `npm run generate`. -->";

function link(type: string | undefined): string {
  if (type === undefined) return "none";
  return isPrimitive(type) ? type : `[${type}](#${type.toLowerCase()})`;
}

function describe({ name, arrayDepth, isOptional }: FieldType): string {
  return `${"list of ".repeat(arrayDepth)}${link(name)}${isOptional ? ", optional" : ""}`;
}

/** Padded as Prettier pads it, so that formatting the page changes nothing. */
function table(head: string[], rows: string[][]): string[] {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (cells: string[]): string => `| ${cells.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line);
}

function methodSection(title: string, methods: Method[]): string[][] {
  const hasResults = methods.some((method) => method.result !== undefined);
  const row = ({ name, params, result, doc }: Method): string[] =>
    hasResults ? [`\`${name}\``, link(params), link(result), doc] : [`\`${name}\``, link(params), doc];
  const head = hasResults ? ["Name", "Parameters", "Result", "Meaning"] : ["Name", "Parameters", "Meaning"];
  return [[`## ${title}`], table(head, methods.map(row))];
}

function structSection({ name, doc, bases, fields }: Struct): string[][] {
  const inherited = bases.length > 0 ? ` It has the fields of ${bases.map(link).join(" and ")}.` : "";
  const rows = fields.map((field) => [`\`${field.name}\``, describe(field.type), field.doc]);
  return [[`### ${name}`], [doc + inherited], ...(rows.length > 0 ? [table(["Field", "Type", "Meaning"], rows)] : [])];
}

function enumSection({ name, doc, values }: Enum): string[][] {
  return [[`### ${name}`], [doc], [`One of ${values.map((value) => `\`${value}\``).join(", ")}.`]];
}

/** `page` with everything after its marker written anew. */
export function withReference(page: string, schema: Schema): string {
  const end = page.indexOf(MARKER);
  if (end < 0) throw new Error(`docs/protocol.md has lost its marker. Add this line back: ${MARKER}`);
  return (
    page.slice(0, end) +
    paragraphs([
      [MARKER],
      ...methodSection("Commands", schema.commands),
      ...methodSection("Requests", schema.requests),
      ...methodSection("Notifications", schema.notifications),
      ["## Types"],
      ...schema.structs.flatMap(structSection),
      ...schema.enums.flatMap(enumSection),
    ])
  );
}
