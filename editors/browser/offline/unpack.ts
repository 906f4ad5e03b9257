// Undoes daemon/web/packing.cpp.

import type { Snapshot } from "./snapshot.js";

export async function unpack(base64: string): Promise<Snapshot> {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const { snapshot, functions } = (await new Response(text).json()) as { snapshot: Snapshot; functions: object[] };
  restoreNames(snapshot, functions);
  return snapshot;
}

/** A row's `names` is an index into the functions. */
function restoreNames(value: unknown, functions: object[]): void {
  if (typeof value !== "object" || value === null) return;
  for (const part of Object.values(value)) restoreNames(part, functions);
  if (!("names" in value)) return;
  Object.assign(value, functions[value.names as number]);
  delete value.names;
}
