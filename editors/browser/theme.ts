// Light or dark: the system's choice, until the user makes the other one.

import type { Theme } from "../panel/host.js";

type Kind = "light" | "dark";

const storageKey = "heaplight.theme";

export class BrowserTheme implements Theme {
  private readonly prefersDark = matchMedia("(prefers-color-scheme: dark)");
  private readonly listeners: (() => void)[] = [];
  private chosen: Kind | undefined;

  constructor() {
    useStorage((storage) => {
      const stored = storage.getItem(storageKey);
      if (stored === "light" || stored === "dark") this.chosen = stored;
    });
    this.prefersDark.addEventListener("change", () => this.announce());
  }

  kind(): Kind {
    return this.chosen ?? this.systemKind();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Going back to the system's kind follows the system again. */
  toggle(): void {
    const next = this.kind() === "dark" ? "light" : "dark";
    this.chosen = next === this.systemKind() ? undefined : next;
    useStorage((storage) => (this.chosen ? storage.setItem(storageKey, next) : storage.removeItem(storageKey)));
    this.announce();
  }

  private systemKind(): Kind {
    return this.prefersDark.matches ? "dark" : "light";
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}

function useStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // A sandboxed frame, as a CI server shows its artifacts in, has none. The choice then lasts until a reload.
  }
}
