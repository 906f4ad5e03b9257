package heaplight.core;

/** Takes a terminal's escape sequences out of text that comes in pieces, which may split one. */
final class EscapeFilter {
  private static final char ESCAPE = 0x1b;
  private static final char BELL = 0x07;

  private enum State {
    TEXT,
    ESCAPED,
    /** As for a color. */
    CONTROL_SEQUENCE,
    /** As for a link or a window's title. */
    CONTROL_STRING
  }

  private State state = State.TEXT;

  String plain(String piece) {
    var text = new StringBuilder(piece.length());
    for (char letter : piece.toCharArray()) {
      // A sequence that is never finished hides no more than its line.
      if (letter == '\n') state = State.TEXT;
      boolean isShown = !Character.isISOControl(letter) || "\n\r\t".indexOf(letter) >= 0;
      if (state == State.TEXT && isShown) text.append(letter);
      state = after(letter);
    }
    return text.toString();
  }

  private State after(char letter) {
    if (letter == ESCAPE) return State.ESCAPED;
    return switch (state) {
      case TEXT -> State.TEXT;
      case CONTROL_SEQUENCE -> letter >= '@' ? State.TEXT : state;
      case CONTROL_STRING -> letter == BELL ? State.TEXT : state;
      case ESCAPED ->
          switch (letter) {
            case '[' -> State.CONTROL_SEQUENCE;
            case ']', 'P', 'X', '^', '_' -> State.CONTROL_STRING;
            default -> letter >= '0' ? State.TEXT : state;
          };
    };
  }
}
