// An exported file's own host, without a browser.

import { readFileSync } from "node:fs";

import { offlineHost } from "../../../editors/browser/offline/host.js";
import type { Replies } from "../../../editors/browser/offline/replies.js";
import { unpack } from "../../../editors/browser/offline/unpack.js";

export type Offline = ReturnType<typeof offlineHost>;

export function repliesIn(page: string): Promise<Replies> {
  return unpack(/<script id="replies"[^>]*>([^<]*)/.exec(readFileSync(page, "utf8"))?.[1] ?? "");
}

export async function hostOf(page: string): Promise<Offline> {
  return offlineHost(await repliesIn(page));
}
