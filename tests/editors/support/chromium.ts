import { type Browser, chromium } from "playwright-core";

import { tools } from "./tools.js";

/** A browser that can reach loopback and nothing else. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: tools.chromium.path,
    ignoreDefaultArgs: ["--hide-scrollbars"],
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}
