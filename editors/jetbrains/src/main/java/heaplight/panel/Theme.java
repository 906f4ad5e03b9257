package heaplight.panel;

import java.util.Map;

/**
 * The IDE's look, as far as the panel follows it.
 *
 * @param colors as 0xRRGGBB; the panel has a default for any that is absent
 */
public record Theme(Kind kind, Map<Color, Integer> colors, Font font, Font codeFont) {
  /** Selects the panel's defaults. */
  public enum Kind {
    LIGHT,
    DARK,
    HIGH_CONTRAST
  }

  /** What a color is for. */
  public enum Color {
    BACKGROUND,
    TEXT,
    MUTED_TEXT,
    BORDER,
    ACCENT,
    LINK,
    SELECTION_BACKGROUND,
    SELECTION_TEXT,
    INPUT_BACKGROUND,
    POPUP_BACKGROUND
  }

  /** A font family, and its size in CSS pixels. */
  public record Font(String family, int size) {}
}
