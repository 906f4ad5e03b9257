package heaplight.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestartPolicyTest {
  @Test
  void countsOnlyCrashesThatFollowEachOtherClosely() {
    var policy = new RestartPolicy();
    List<Boolean> restarts =
        Stream.of(0, 59, 118, 177, 236, 296)
            .map(seconds -> policy.allowsRestartAfter(Instant.ofEpochSecond(seconds)))
            .toList();
    assertEquals(List.of(true, true, true, true, false, true), restarts);
  }
}
