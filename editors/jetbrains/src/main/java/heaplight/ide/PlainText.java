package heaplight.ide;

import com.intellij.openapi.util.text.StringUtil;

/** Keeps names and messages text where the IDE would read them as HTML. */
final class PlainText {
  private PlainText() {}

  /** Swing draws a label as HTML if it starts with that tag. */
  static String forLabel(String text) {
    return text.startsWith("<") ? " " + text : text;
  }

  static String forHtml(String text) {
    return StringUtil.escapeXmlEntities(text).replace("\n", "<br>");
  }
}
