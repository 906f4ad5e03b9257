package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** Keeps the marks of the open files up to date. It is used on the loop. */
final class Marks {
  /** The end of a run brings three notices, which need one refresh. */
  private static final Duration BURST = Duration.ofMillis(20);

  private final Ide ide;
  private final Daemon daemon;
  private final Documents documents;
  private final Loop loop;
  private final BiConsumer<String, JsonElement> execute;

  /** Of closed files too, since the daemon tells only of changes. */
  private final Map<Path, List<JsonElement>> diagnostics = new HashMap<>();

  private final Set<Path> outdated = new HashSet<>();

  /** Replies come in any order, and only those to a file's latest requests count. */
  private final Map<Path, Object> latestRequests = new HashMap<>();

  Marks(
      Ide ide,
      Daemon daemon,
      Documents documents,
      Loop loop,
      BiConsumer<String, JsonElement> execute) {
    this.ide = ide;
    this.daemon = daemon;
    this.documents = documents;
    this.loop = loop;
    this.execute = execute;
    documents.onSent(this::refreshSoon);
    Runnable refreshAll = () -> documents.files().forEach(this::refreshSoon);
    daemon.acknowledge("workspace/codeLens/refresh", refreshAll);
    daemon.acknowledge("workspace/inlayHint/refresh", refreshAll);
    daemon.onNotification("textDocument/publishDiagnostics", this::onDiagnostics);
    daemon.onDisconnected(
        () -> {
          diagnostics.clear();
          documents.files().forEach(this::erase);
        });
  }

  /** Completes {@code reply} with the daemon's hover, or with null. A hover starts no daemon. */
  void hover(SourceLine place, CompletableFuture<JsonElement> reply) {
    if (!daemon.isReady() || place.line() < 1) {
      reply.complete(JsonNull.INSTANCE);
      return;
    }
    documents.flush();
    JsonObject params = Uris.document(place.file());
    params.add("position", startOfLine(place.line() - 1));
    daemon.request("textDocument/hover", params, reply);
  }

  private void onDiagnostics(JsonElement params) {
    Path file = Uris.toPath(Json.text(params, "uri"));
    diagnostics.put(file, Json.list(params, "diagnostics"));
    diagnostics.remove(file, List.of());
    refreshSoon(file);
  }

  private void refreshSoon(Path file) {
    if (outdated.add(file)) loop.postAfter(BURST, () -> refresh(file));
  }

  private void refresh(Path file) {
    outdated.remove(file);
    OptionalLong version = documents.version(file);
    // Sending the edit brings another refresh.
    if (version.isEmpty() || documents.hasUnsentEdit(file)) return;
    if (!documents.isShared(file)) {
      erase(file);
      return;
    }
    JsonObject everyLine = Uris.document(file);
    everyLine.add(
        "range",
        Json.of("start", startOfLine(0), "end", startOfLine(Documents.MOST_SHARED_CHARACTERS + 1)));
    var request = new Object();
    latestRequests.put(file, request);
    list("textDocument/codeLens", Uris.document(file))
        .thenAcceptBoth(
            list("textDocument/inlayHint", everyLine),
            (lenses, hints) ->
                loop.post(
                    () -> {
                      boolean isLatest = latestRequests.remove(file, request);
                      if (isLatest && documents.version(file).equals(version))
                        draw(file, version.getAsLong(), lenses, hints);
                    }));
  }

  /** A file that the daemon cannot make sense of has no marks, and needs no message. */
  private CompletableFuture<List<JsonElement>> list(String method, JsonObject params) {
    return daemon.request(method, params).handle((result, error) -> Json.list(result));
  }

  private void draw(Path file, long version, List<JsonElement> lenses, List<JsonElement> hints) {
    var problems = MarkLayout.problems(diagnostics.getOrDefault(file, List.of()));
    ide.showMarks(
        file,
        new FileMarks(
            version, MarkLayout.gutters(lenses, execute), MarkLayout.hints(hints), problems));
  }

  private void erase(Path file) {
    latestRequests.remove(file);
    long version = documents.version(file).orElseThrow();
    ide.showMarks(file, new FileMarks(version, List.of(), List.of(), List.of()));
  }

  private static JsonObject startOfLine(int line) {
    return Json.of("line", line, "character", 0);
  }
}
