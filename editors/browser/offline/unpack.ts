// Undoes daemon/web/packing.cpp.

import type { Replies } from "./replies.js";

export async function unpack(base64: string): Promise<Replies> {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const { replies, functions } = (await new Response(text).json()) as { replies: Replies; functions: object[] };
  restoreNames(replies, functions);
  return replies;
}

/** A row's `names` is an index into the functions. */
function restoreNames(value: unknown, functions: object[]): void {
  if (typeof value !== "object" || value === null) return;
  for (const part of Object.values(value)) restoreNames(part, functions);
  if (!("names" in value)) return;
  Object.assign(value, functions[value.names as number]);
  delete value.names;
}
