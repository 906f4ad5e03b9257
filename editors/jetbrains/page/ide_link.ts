// The page's connection to the plugin, whose end is Site.java. All addresses are relative to the page's secret one.

import type { FromPage, ToPage } from "../../panel/bridge.js";
import type { Look } from "./theme.js";

type ToIde = FromPage | { kind: "leave" };
type FromIde = ToPage | { kind: "welcome"; page: string; theme: Look } | { kind: "theme"; theme: Look };

const ideIsGone = "The IDE has closed this project or has quit. Open the panel from the IDE again.";
const tooManyTabs = "The panel is open in too many tabs. Close one, and reload this one.";

export interface LinkListener {
  /** The first call says that the IDE is listening. */
  onTheme(look: Look): void;
  onMessage(message: ToPage): void;
  /** Nothing more will arrive. */
  onEnd(cause: string): void;
}

export class IdeLink {
  private readonly events = new EventSource("events");
  private page: string | undefined;
  private hasLeft = false;
  private lastPost: Promise<unknown> = Promise.resolve();

  constructor(private readonly listener: LinkListener) {
    this.events.onmessage = ({ data }: MessageEvent<string>) => this.receive(JSON.parse(data) as FromIde);
    this.events.onerror = () => void this.onLost();
    addEventListener("pagehide", () => this.leave());
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  /** One at a time, or a cancellation could overtake its request. Rejects with a message for the user. */
  post(message: FromPage): Promise<void> {
    const posted = this.lastPost.then(() => this.send(message));
    this.lastPost = posted.catch(() => undefined);
    return posted;
  }

  private receive(message: FromIde): void {
    if (message.kind === "welcome") this.page = message.page;
    if (message.kind === "welcome" || message.kind === "theme") this.listener.onTheme(message.theme);
    else this.listener.onMessage(message);
  }

  private async send(message: ToIde): Promise<void> {
    // Another program may have the port by now.
    if (this.events.readyState === EventSource.CLOSED) throw new Error(ideIsGone);
    const options = { method: "POST", body: JSON.stringify(message), keepalive: message.kind === "leave" };
    const response = await fetch(`pages/${this.page ?? ""}`, options).catch((cause: unknown) => {
      throw new Error(ideIsGone, { cause });
    });
    if (!response.ok) throw new Error(await response.text());
  }

  private leave(): void {
    this.hasLeft = true;
    this.send({ kind: "leave" }).catch(() => undefined);
    this.events.close();
  }

  private async onLost(): Promise<void> {
    this.events.close();
    const isIdeThere = await fetch("icon.svg").then(
      (response) => response.ok,
      () => false,
    );
    if (this.hasLeft) return;
    // The page slept or fell behind. It has missed notices, so it starts afresh.
    if (isIdeThere && this.page !== undefined) location.reload();
    else this.listener.onEnd(isIdeThere ? tooManyTabs : ideIsGone);
  }
}
