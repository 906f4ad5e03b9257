package heaplight.ide;

import com.intellij.openapi.editor.colors.EditorColorsManager;
import com.intellij.openapi.editor.colors.EditorColorsScheme;
import com.intellij.ui.ColorUtil;
import com.intellij.util.ui.UIUtil;
import heaplight.panel.Theme;
import java.awt.Color;
import java.awt.Font;
import java.util.EnumMap;
import java.util.Map;
import javax.swing.UIManager;

/** Reads the IDE's colors and fonts. */
final class IdeTheme {
  private static final Map<Theme.Color, String> KEYS =
      Map.of(
          Theme.Color.BACKGROUND, "Panel.background",
          Theme.Color.TEXT, "Label.foreground",
          Theme.Color.MUTED_TEXT, "Label.infoForeground",
          Theme.Color.BORDER, "Component.borderColor",
          Theme.Color.ACCENT, "Component.focusedBorderColor",
          Theme.Color.LINK, "Link.activeForeground",
          Theme.Color.SELECTION_BACKGROUND, "List.selectionBackground",
          Theme.Color.SELECTION_TEXT, "List.selectionForeground",
          Theme.Color.INPUT_BACKGROUND, "TextField.background",
          Theme.Color.POPUP_BACKGROUND, "Popup.background");

  private IdeTheme() {}

  static Theme current() {
    Map<Theme.Color, Integer> colors = new EnumMap<>(Theme.Color.class);
    KEYS.forEach(
        (role, key) -> {
          Color color = UIManager.getColor(key);
          // Without its transparency it would be another color, so the panel's default is better.
          if (color != null && color.getAlpha() == 0xFF) {
            colors.put(role, color.getRGB() & 0xFFFFFF);
          }
        });
    Font font = UIUtil.getLabelFont();
    EditorColorsScheme code = EditorColorsManager.getInstance().getGlobalScheme();
    return new Theme(
        kindOf(UIUtil.getPanelBackground()),
        colors,
        new Theme.Font(font.getFamily(), font.getSize()),
        new Theme.Font(code.getEditorFontName(), code.getEditorFontSize()));
  }

  /** No public method says whether a theme is of high contrast, but the IDE's own is pure black. */
  private static Theme.Kind kindOf(Color background) {
    if (background.getRGB() == Color.BLACK.getRGB()) {
      return Theme.Kind.HIGH_CONTRAST;
    }
    return ColorUtil.isDark(background) ? Theme.Kind.DARK : Theme.Kind.LIGHT;
  }
}
