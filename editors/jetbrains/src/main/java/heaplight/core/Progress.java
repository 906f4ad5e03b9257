package heaplight.core;

/** Work that the IDE is showing. Any thread may call it. */
public interface Progress {
  /** Says in a few words of plain text what the work is doing now. */
  void report(String activity);

  void close();
}
