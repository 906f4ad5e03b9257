package heaplight.core;

import java.util.List;

/**
 * All that is drawn in one file. Lines count from 0, as the IDE's do, and columns are UTF-16 units.
 *
 * @param version that of the text which they are for
 */
public record FileMarks(
    long version, List<Gutter> gutters, List<Hint> hints, List<Problem> problems) {
  /** One icon to a line. A click does the first action, and the menu has them all. */
  public record Gutter(int line, boolean isWatched, String tooltipHtml, List<Action> actions) {}

  /** Plain text after the end of a line; at most one to a line. */
  public record Hint(int line, String text) {}

  /** A leak, an exceeded budget, a wrong setting or a failed build. */
  public record Problem(
      int line, int startColumn, int endColumn, Severity severity, String tooltipHtml) {}
}
