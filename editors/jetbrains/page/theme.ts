// Dresses the panel in the IDE's theme.

import type { Theme, ThemeKind } from "../../panel/host.js";

/** The variables of panel/styles/theme.css that each colour of Theme.java sets. style.css derives others. */
const variablesByColor = {
  background: ["--background"],
  text: ["--text"],
  "muted-text": ["--dim-text"],
  border: ["--border"],
  accent: ["--focus", "--button-background"],
  link: ["--link"],
  "selection-background": ["--selected-background"],
  "selection-text": ["--selected-text"],
  "input-background": ["--control-background"],
  "popup-background": ["--card-background"],
};

interface Font {
  family: string;
  size: number;
}

/** Theme.java, as IdeMessages.java writes it. */
export interface Look {
  kind: ThemeKind;
  colors: Partial<Record<string, string>>;
  font: Font;
  codeFont: Font;
}

export class IdeTheme implements Theme {
  private readonly listeners: (() => void)[] = [];
  private currentKind: ThemeKind = "light";

  kind(): ThemeKind {
    return this.currentKind;
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  apply({ kind, colors, font, codeFont }: Look): void {
    const { style } = document.documentElement;
    for (const [color, variables] of Object.entries(variablesByColor)) {
      // An empty value removes the last theme's, which uncovers the panel's default.
      for (const variable of variables) style.setProperty(variable, colors[color] ?? "");
    }
    // A light theme may have dark tooltips, whereas the panel writes on its cards in the colour of all its text.
    const popup = colors["popup-background"];
    if (popup && isLight(popup) !== (kind === "light")) style.removeProperty("--card-background");
    // The IDE's runtime has fonts of its own, which a browser may not find.
    style.setProperty("--font", `${quoted(font.family)}, system-ui, sans-serif`);
    style.setProperty("--code-font", `${quoted(codeFont.family)}, ui-monospace, monospace`);
    style.setProperty("--font-size", `${font.size}px`);
    this.currentKind = kind;
    for (const listener of this.listeners) listener();
  }
}

/** Of a colour written as `#rrggbb`. */
function isLight(color: string): boolean {
  const channel = (start: number) => parseInt(color.slice(start, start + 2), 16);
  return 0.3 * channel(1) + 0.6 * channel(3) + 0.1 * channel(5) > 128;
}

function quoted(name: string): string {
  return `"${CSS.escape(name)}"`;
}
