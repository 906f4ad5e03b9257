package heaplight.panel;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.google.gson.JsonElement;
import heaplight.core.SourceLine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Keeps what pages ask for, and leaves their calls for the test to answer. */
final class RecordingHost implements PanelHost {
  static final Theme THEME =
      new Theme(
          Theme.Kind.LIGHT, Map.of(), new Theme.Font("Inter", 13), new Theme.Font("Mono", 13));

  record Call(String method, JsonElement params, CompletableFuture<JsonElement> reply) {}

  record Opening(SourceLine source, boolean takesFocus) {}

  final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
  final BlockingQueue<Opening> openings = new LinkedBlockingQueue<>();
  final BlockingQueue<List<SourceLine>> highlights = new LinkedBlockingQueue<>();

  static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
    T next = queue.poll(1, TimeUnit.MINUTES);
    assertNotNull(next, "The host was not asked.");
    return next;
  }

  @Override
  public CompletableFuture<JsonElement> call(String method, JsonElement params) {
    var reply = new CompletableFuture<JsonElement>();
    calls.add(new Call(method, params, reply));
    return reply;
  }

  @Override
  public void openSource(SourceLine source, boolean takesFocus) {
    openings.add(new Opening(source, takesFocus));
  }

  @Override
  public void highlightLines(List<SourceLine> lines) {
    highlights.add(lines);
  }
}
