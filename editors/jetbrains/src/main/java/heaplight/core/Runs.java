package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Shows runs in the panel and the console. It is used on the loop, except where it says so. */
final class Runs {
  private static final class ActiveRun {
    private final EscapeFilter filter = new EscapeFilter();
    private boolean hasOutput;
  }

  private final Ide ide;
  private final Daemon daemon;
  private final Map<String, ActiveRun> active = new ConcurrentHashMap<>();

  /** For a build that only lists tests, and so is no run. */
  private final ActiveRun listing = new ActiveRun();

  private JsonObject lastTest;

  Runs(Ide ide, Daemon daemon) {
    this.ide = ide;
    this.daemon = daemon;
    daemon.onNotification("heaplight/runUpdated", this::onUpdated);
    daemon.onNotification("heaplight/output", this::onOutput);
    daemon.onNotification(
        "heaplight/watchedChanged", list -> notifyPanel("heaplight/watchedChanged", list));
    daemon.onConnected(
        () -> {
          if (!daemon.isFirstAttempt()) ide.notifyPanel(Json.of("method", "host/reconnected"));
        });
    daemon.onDisconnected(active::clear);
  }

  /** Any thread may ask. */
  boolean isEmpty() {
    return active.isEmpty();
  }

  /** The parameters that would profile the test that the user last ran. */
  Optional<JsonObject> lastTest() {
    return Optional.ofNullable(lastTest);
  }

  /** A run may have ended by the time that it is asked to, which is no failure. */
  void stopAll() {
    active.keySet().forEach(run -> daemon.request("heaplight/stop", Json.of("run", run)));
  }

  /** Opens the panel on what one of the host's notices names. */
  void reveal(String method, JsonElement params) {
    ide.showPanel();
    notifyPanel(method, params);
  }

  private void notifyPanel(String method, JsonElement params) {
    ide.notifyPanel(Json.of("method", method, "params", params));
  }

  /** A re-run opens nothing, since the user is typing. */
  private void onUpdated(JsonElement run) {
    String id = Json.text(run, "run");
    String state = Json.text(run, "state");
    boolean isActive = state.equals("preparing") || state.equals("running");
    boolean isAskedFor = !Json.isTrue(run, "is_rerun");
    if (isActive && !active.containsKey(id)) {
      if (active.isEmpty()) ide.clearConsole();
      active.put(id, new ActiveRun());
      if (isAskedFor) ide.showPanel();
    }
    if (isAskedFor && active.containsKey(id) && Json.has(run, "test")) remember(run);
    notifyPanel("heaplight/runUpdated", run);
    if (isActive) return;
    ActiveRun ended = active.remove(id);
    // The compiler's or the test's own words say why it went wrong.
    boolean wentWrong =
        state.equals("error") || Set.of("failed", "crashed").contains(Json.text(run, "result"));
    if (ended != null && ended.hasOutput && wentWrong && isAskedFor) ide.showConsole();
  }

  private void remember(JsonElement run) {
    String uri = Uris.of(Path.of(Json.text(run, "test", "file")));
    lastTest = Json.of("uri", uri, "name", Json.text(run, "title"));
  }

  private void onOutput(JsonElement output) {
    ActiveRun run = active.getOrDefault(Json.text(output, "run"), listing);
    run.hasOutput = true;
    ide.print(run.filter.plain(Json.text(output, "text")));
  }
}
