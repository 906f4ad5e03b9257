// Writes the daemon's structs, and apart from them their JSON binding, so that views never see json.hpp.

import { BANNER, paragraphs, wrap } from "./layout.js";
import { isPrimitive, type Enum, type Field, type Method, type Primitive, type Schema, type Struct } from "./schema.js";

const OPEN = ["namespace heaplight::messages {"];
const CLOSE = ["}  // namespace heaplight::messages"];

const PRIMITIVE_NAMES: Record<Primitive, string> = {
  string: "std::string",
  int: "std::int64_t",
  float: "double",
  bool: "bool",
};

function enumeration({ name, doc, values }: Enum): string[] {
  return [...wrap(doc, "/// "), `enum class ${name} : std::uint8_t {`, ...wrap(`${values.join(", ")},`, "  "), "};"];
}

function member({ name, type, doc }: Field): string[] {
  let spelling = isPrimitive(type.name) ? PRIMITIVE_NAMES[type.name] : type.name;
  for (let depth = 0; depth < type.arrayDepth; depth++) spelling = `std::vector<${spelling}>`;
  if (type.isOptional) spelling = `std::optional<${spelling}>`;
  const initializesItself = type.isOptional || type.arrayDepth > 0 || type.name === "string";
  return [...wrap(doc, "  /// "), `  ${spelling} ${name}${initializesItself ? "" : "{}"};`];
}

function declaration({ name, doc, bases, fields }: Struct): string[] {
  const head = `struct ${name}${bases.length > 0 ? ` : ${bases.join(", ")}` : ""} {`;
  return [...wrap(doc, "/// "), ...(fields.length > 0 ? [head, ...fields.flatMap(member), "};"] : [`${head}};`])];
}

function methodConstants(namespace: string, template: string, methods: Method[]): string[] {
  const constant = ({ name, params = "NoParams", result }: Method): string => {
    const identifier = name.replace(/^heaplight./, "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    const types = result === undefined ? params : `${params}, ${result}`;
    return `inline constexpr ${template}<${types}> ${identifier}{"${name}"};`;
  };
  return [`namespace ${namespace} {`, ...methods.map(constant), `}  // namespace ${namespace}`];
}

export function cppMessages(schema: Schema): string {
  return paragraphs([
    [BANNER, "#pragma once"],
    ["cstdint", "optional", "string", "vector"].map((header) => `#include <${header}>`),
    ['#include "protocol/method.h"'],
    OPEN,
    ...schema.enums.map(enumeration),
    ...schema.structs.map(declaration),
    methodConstants("commands", "Command", schema.commands),
    methodConstants("requests", "Request", schema.requests),
    methodConstants("notifications", "Notification", schema.notifications),
    CLOSE,
  ]);
}

function encodeSignature(type: string, isEnum: boolean): string {
  return `void encode(${isEnum ? type : `const ${type}&`} value, Json& json)`;
}

function decodeSignature(type: string): string {
  return `void decode(const JsonReader& json, ${type}& value)`;
}

export function cppBindingHeader(schema: Schema): string {
  return paragraphs([
    [BANNER, "#pragma once"],
    ['#include "protocol/generated/messages.h"', '#include "protocol/json_binding.h"'],
    OPEN,
    schema.enums.flatMap(({ name }) => [`${encodeSignature(name, true)};`, `${decodeSignature(name)};`]),
    schema.structs.flatMap(({ name }) => [`${encodeSignature(name, false)};`, `${decodeSignature(name)};`]),
    CLOSE,
  ]);
}

function enumBinding({ name, values }: Enum): string[][] {
  const table = `${name.replace(/\B[A-Z]/g, "_$&").toLowerCase()}_names`;
  return [
    [
      `constexpr std::string_view ${table}[] = {`,
      ...wrap(values.map((value) => `"${value}",`).join(" "), "    "),
      "};",
    ],
    [`${encodeSignature(name, true)} {`, `  encode(${table}[static_cast<std::size_t>(value)], json);`, "}"],
    [`${decodeSignature(name)} {`, `  value = static_cast<${name}>(json.one_of(${table}));`, "}"],
  ];
}

function structBinding({ name, bases, fields }: Struct): string[][] {
  return [
    [
      `${encodeSignature(name, false)} {`,
      ...(bases.length === 0 ? ["  make_object(json);"] : []),
      ...bases.map((base) => `  encode(static_cast<const ${base}&>(value), json);`),
      ...fields.map((field) => `  write_field(json, "${field.name}", value.${field.name});`),
      "}",
    ],
    [
      `${decodeSignature(name)} {`,
      ...bases.map((base) => `  decode(json, static_cast<${base}&>(value));`),
      ...fields.map((field) => `  read_field(json, "${field.name}", value.${field.name});`),
      "}",
    ],
  ];
}

export function cppBindingSource(schema: Schema): string {
  return paragraphs([
    [BANNER, '#include "protocol/generated/messages_json.h"'],
    OPEN,
    ...schema.enums.flatMap(enumBinding),
    ...schema.structs.flatMap(structBinding),
    CLOSE,
  ]);
}
