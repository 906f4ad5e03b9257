package heaplight.core;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Waits for what another thread or process brings about. */
final class Eventually {
  /** Long enough for a build on a busy machine. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private Eventually() {}

  static void eventually(String what, BooleanSupplier isSo) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!isSo.getAsBoolean()) {
      assertTrue(Instant.now().isBefore(deadline), "Waited in vain for " + what);
      Thread.sleep(10);
    }
  }
}
