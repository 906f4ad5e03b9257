package heaplight.core;

import java.time.Duration;
import java.time.Instant;

/** Many crashes in a row, each soon after the last, mean that restarting does not help. */
final class RestartPolicy {
  static final int MOST_RESTARTS = 4;
  private static final Duration MEMORY = Duration.ofMinutes(1);

  private int crashes;
  private Instant lastCrash = Instant.EPOCH;

  boolean allowsRestartAfter(Instant crash) {
    crashes = crash.isBefore(lastCrash.plus(MEMORY)) ? crashes + 1 : 1;
    lastCrash = crash;
    return crashes <= MOST_RESTARTS;
  }

  void forget() {
    crashes = 0;
  }
}
