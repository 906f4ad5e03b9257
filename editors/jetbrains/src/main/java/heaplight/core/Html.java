package heaplight.core;

/** Keeps the words of a profile or a build as text in a tooltip. */
final class Html {
  private Html() {}

  static String of(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;")
        .replaceAll("\\R", "<br>");
  }
}
