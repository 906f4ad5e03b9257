package heaplight.core;

/** How much a message or a problem matters. */
public enum Severity {
  ERROR,
  WARNING,
  INFO
}
