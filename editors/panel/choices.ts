const prefix = "heaplight.";

/** What the user has set, kept in the page's storage. Where a page may store nothing, it lasts until a reload. */
export class Choices {
  private readonly made = new Map<string, string>();

  text(name: string): string | undefined {
    try {
      return this.made.get(name) ?? localStorage.getItem(prefix + name) ?? undefined;
    } catch {
      return undefined;
    }
  }

  flag(name: string): boolean | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : text === "true";
  }

  set(name: string, value: string | number | boolean): void {
    this.made.set(name, String(value));
    try {
      localStorage.setItem(prefix + name, String(value));
    } catch {
      // Storage is forbidden or full, and `made` has the choice.
    }
  }
}
