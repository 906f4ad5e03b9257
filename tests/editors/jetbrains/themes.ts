// Themes close to IntelliJ's own, as Gson reads a Theme.java.

const fonts = { font: { family: "Inter", size: 13 }, codeFont: { family: "JetBrains Mono", size: 13 } };

export type JavaTheme = typeof fonts & { kind: "LIGHT" | "DARK" | "HIGH_CONTRAST"; colors: Record<string, number> };

export const light: JavaTheme = {
  ...fonts,
  kind: "LIGHT",
  colors: {
    BACKGROUND: 0xf7f8fa,
    TEXT: 0x000000,
    MUTED_TEXT: 0x6c707e,
    BORDER: 0xebecf0,
    ACCENT: 0x3574f0,
    LINK: 0x315fbd,
    SELECTION_BACKGROUND: 0xd4e2ff,
    SELECTION_TEXT: 0x000000,
    INPUT_BACKGROUND: 0xffffff,
    POPUP_BACKGROUND: 0x27282e,
  },
};

export const dark: JavaTheme = {
  ...fonts,
  kind: "DARK",
  colors: {
    BACKGROUND: 0x2b2d30,
    TEXT: 0xdfe1e5,
    MUTED_TEXT: 0x9da0a8,
    BORDER: 0x1e1f22,
    ACCENT: 0x3574f0,
    LINK: 0x6b9bfa,
    SELECTION_BACKGROUND: 0x2e436e,
    SELECTION_TEXT: 0xdfe1e5,
    INPUT_BACKGROUND: 0x2b2d30,
    POPUP_BACKGROUND: 0x393b40,
  },
};
