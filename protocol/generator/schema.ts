// Reads protocol/schema.json into a checked model that the writers share.

export const PRIMITIVES = ["string", "int", "float", "bool"] as const;
export type Primitive = (typeof PRIMITIVES)[number];

/** A field's type, spelt in the schema as a name, any number of `[]`, and `?` if it may be absent. */
export interface FieldType {
  name: string;
  arrayDepth: number;
  isOptional: boolean;
}

export interface Field {
  name: string;
  type: FieldType;
  doc: string;
}

export interface Enum {
  name: string;
  doc: string;
  values: string[];
}

export interface Struct {
  name: string;
  doc: string;
  bases: string[];
  fields: Field[];
}

export interface Method {
  name: string;
  doc: string;
  params?: string;
  result?: string;
}

export interface Schema {
  enums: Enum[];
  /** Each comes after the types that it uses. */
  structs: Struct[];
  commands: Method[];
  requests: Method[];
  notifications: Method[];
}

type MethodTable = Record<string, Omit<Method, "name">>;

interface SchemaFile {
  enums: Record<string, Omit<Enum, "name">>;
  types: Record<string, { doc: string; extends?: string[]; fields: Record<string, [type: string, doc: string]> }>;
  commands: MethodTable;
  requests: MethodTable;
  notifications: MethodTable;
}

export function isPrimitive(name: string): name is Primitive {
  return PRIMITIVES.some((primitive) => primitive === name);
}

function parseType(spelling: string, where: string): FieldType {
  const [, name, brackets = "", mark] = /^(\w+)((?:\[\])*)(\??)$/.exec(spelling) ?? [];
  if (name === undefined) throw new Error(`${where} has the type "${spelling}". Write NAME, NAME[] or NAME?.`);
  return { name, arrayDepth: brackets.length / 2, isOptional: mark === "?" };
}

function named<T>(table: Record<string, T>): (T & { name: string })[] {
  return Object.entries(table).map(([name, entry]) => ({ name, ...entry }));
}

function checkReferences(schema: Schema): void {
  const known = new Set<string>([...PRIMITIVES, ...schema.enums.map((entry) => entry.name)]);
  const expectKnown = (name: string | undefined, user: string): void => {
    if (name !== undefined && !known.has(name)) throw new Error(`${user} uses ${name}. Define it further up.`);
  };
  for (const struct of schema.structs) {
    for (const base of struct.bases) expectKnown(base, struct.name);
    for (const field of struct.fields) expectKnown(field.type.name, `${struct.name}.${field.name}`);
    known.add(struct.name);
  }
  for (const method of [...schema.commands, ...schema.requests, ...schema.notifications]) {
    expectKnown(method.params, method.name);
    expectKnown(method.result, method.name);
  }
}

export function parseSchema(text: string): Schema {
  const file = JSON.parse(text) as SchemaFile;
  const schema: Schema = {
    enums: named(file.enums),
    structs: named(file.types).map((type) => ({
      name: type.name,
      doc: type.doc,
      bases: type.extends ?? [],
      fields: Object.entries(type.fields).map(([name, [spelling, doc]]) => ({
        name,
        type: parseType(spelling, `${type.name}.${name}`),
        doc,
      })),
    })),
    commands: named(file.commands),
    requests: named(file.requests),
    notifications: named(file.notifications),
  };
  checkReferences(schema);
  return schema;
}
