// Untrusted strings, made fit to show.

import type { SourceLine } from "../../protocol/generated/messages.js";

/** Control and direction characters would let a name hide or reorder the text around it. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** The same for a message, which keeps its lines. */
export function printableLines(text: string): string {
  return text.trimEnd().replaceAll("\t", "  ").split(/\r?\n/).map(printable).join("\n");
}

export function baseName(path: string): string {
  return printable(path.slice(path.lastIndexOf("/") + 1));
}

/** `report.cpp:42` */
export function shortLocation(source: SourceLine): string {
  return `${baseName(source.file)}:${source.line}`;
}

export function fullLocation(source: SourceLine): string {
  return `${printable(source.file)}:${source.line}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
