// Writes the types that clients use.

import { BANNER, paragraphs, wrap } from "./layout.js";
import { isPrimitive, type Enum, type Field, type Method, type Primitive, type Schema, type Struct } from "./schema.js";

const PRIMITIVE_NAMES: Record<Primitive, string> = {
  string: "string",
  int: "number",
  float: "number",
  bool: "boolean",
};

function comment(doc: string, indent = ""): string[] {
  const lines = wrap(doc, `${indent}  *  `).map((line) => line.slice(indent.length + 5));
  if (lines.length <= 1) return lines.map((line) => `${indent}/** ${line} */`);
  return [`${indent}/**`, ...lines.map((line) => `${indent} * ${line}`), `${indent} */`];
}

function union({ name, doc, values }: Enum): string[] {
  return [...comment(doc), `export type ${name} = ${values.map((value) => `"${value}"`).join(" | ")};`];
}

function property({ name, type, doc }: Field): string[] {
  const element = isPrimitive(type.name) ? PRIMITIVE_NAMES[type.name] : type.name;
  return [...comment(doc, "  "), `  ${name}${type.isOptional ? "?" : ""}: ${element}${"[]".repeat(type.arrayDepth)};`];
}

function declaration({ name, doc, bases, fields }: Struct): string[] {
  const head = `export interface ${name}${bases.length > 0 ? ` extends ${bases.join(", ")}` : ""} {`;
  return [...comment(doc), ...(fields.length > 0 ? [head, ...fields.flatMap(property), "}"] : [`${head}}`])];
}

function methodMap(name: string, doc: string, methods: Method[]): string[] {
  const entry = (method: Method): string[] => {
    const result = method.result === undefined ? "" : `; result: ${method.result}`;
    return [...comment(method.doc, "  "), `  "${method.name}": { params: ${method.params ?? "undefined"}${result} };`];
  };
  return [...comment(doc), `export interface ${name} {`, ...methods.flatMap(entry), "}"];
}

export function typescriptMessages(schema: Schema): string {
  return paragraphs([
    [BANNER],
    ...schema.enums.map(union),
    ...schema.structs.map(declaration),
    methodMap("Commands", "Run by `workspace/executeCommand`, with `params` as the only argument.", schema.commands),
    methodMap("Requests", "From a client to the daemon.", schema.requests),
    methodMap("Notifications", "From the daemon to a client.", schema.notifications),
  ]);
}
