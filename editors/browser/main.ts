// The panel's host in the page that `heaplight view` serves.

import type { Calls } from "../panel/host.js";
import { Page } from "./page.js";

interface Session {
  /** Differs for each start of the server. */
  server: string;
  title: string;
  metric: string;
  /** The id of the run to compare with. */
  baseline?: string;
}

/** A connection held open would tell sooner, but a browser allows all its tabs only six. */
const checkEveryMs = 2000;
const serverIsGone = "Heaplight is no longer serving this profile. Run “heaplight view” again to go on.";

const page = new Page();
let shownServer: string | undefined;

async function fetchFromServer(path: string, options: RequestInit = {}): Promise<unknown> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(path, options);
    text = await response.text();
  } catch (error) {
    if (options.signal?.aborted) throw error;
    page.showTrouble(serverIsGone);
    throw new Error(serverIsGone, { cause: error });
  }
  if (!response.ok) throw new Error(text.trim());
  return JSON.parse(text);
}

function request<Method extends keyof Calls>(method: Method, params: Calls[Method]["params"], signal?: AbortSignal) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(params ?? {}), signal };
  return fetchFromServer(method.replace("heaplight/", "/api/"), options) as Promise<Calls[Method]["result"]>;
}

function onSession({ server, title, metric, baseline }: Session): void {
  page.showTrouble("");
  if (shownServer === undefined) page.showPanel(title, { request, initialMetric: metric, initialBaseline: baseline });
  // Another server has the port now, and what is on screen is not of its profile.
  else if (shownServer !== server) location.reload();
  shownServer = server;
}

function watchServer(): void {
  void fetchFromServer("session.json")
    .then(
      (session) => onSession(session as Session),
      () => page.showTrouble(serverIsGone),
    )
    .finally(() => setTimeout(watchServer, checkEveryMs));
}

watchServer();
