package heaplight.core;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The open files, and the daemon's copy of their text. It is used on the loop. */
final class Documents {
  /** A long log would be sent whole at each change, and could outgrow a message. */
  static final int MOST_SHARED_CHARACTERS = 8_000_000;

  private static final Duration TYPING_PAUSE = Duration.ofMillis(150);

  /** {@code text} is null if it is too long to share. */
  private record Document(long version, String text) {}

  private final Daemon daemon;
  private final Loop loop;
  private final Map<Path, Document> open = new HashMap<>();
  private final Set<Path> unsent = new LinkedHashSet<>();
  private final Set<Path> shared = new HashSet<>();
  private Consumer<Path> sentListener = file -> {};
  private Future<?> pause = CompletableFuture.completedFuture(null);

  /** The protocol's versions must rise, and the IDE's go back with an undo. */
  private int lastSentVersion;

  Documents(Daemon daemon, Loop loop) {
    this.daemon = daemon;
    this.loop = loop;
    daemon.onConnected(
        () -> {
          unsent.addAll(open.keySet());
          flush();
        });
    daemon.onDisconnected(shared::clear);
  }

  /** The daemon has caught up with a file. */
  void onSent(Consumer<Path> listener) {
    sentListener = listener;
  }

  void open(Path file, long version, String text) {
    put(file, version, text);
    daemon.wake();
    flush();
  }

  void change(Path file, long version, String text) {
    if (!open.containsKey(file)) return;
    put(file, version, text);
    pause.cancel(false);
    pause = loop.postAfter(TYPING_PAUSE, this::flush);
  }

  /** A test may have been watched since an earlier session, so a save starts the daemon. */
  void save(Path file) {
    daemon.wake();
    flush();
    daemon.sendNotification("textDocument/didSave", Uris.document(file));
  }

  void close(Path file) {
    open.remove(file);
    unsent.remove(file);
    withdraw(file);
  }

  /** Sends the edits that wait for a pause, so that a request's lines mean what the user sees. */
  void flush() {
    if (!daemon.isReady()) return;
    for (Path file : List.copyOf(unsent)) {
      unsent.remove(file);
      send(file, open.get(file).text());
      sentListener.accept(file);
    }
  }

  Set<Path> files() {
    return Set.copyOf(open.keySet());
  }

  /** Empty if the file is not open. */
  OptionalLong version(Path file) {
    return open.containsKey(file)
        ? OptionalLong.of(open.get(file).version())
        : OptionalLong.empty();
  }

  boolean hasUnsentEdit(Path file) {
    return unsent.contains(file);
  }

  boolean isShared(Path file) {
    return shared.contains(file);
  }

  private void put(Path file, long version, String text) {
    open.put(file, new Document(version, text.length() > MOST_SHARED_CHARACTERS ? null : text));
    unsent.add(file);
  }

  private void send(Path file, String text) {
    if (text == null) {
      withdraw(file);
      return;
    }
    JsonObject document = Json.of("uri", Uris.of(file), "version", ++lastSentVersion);
    if (shared.add(file)) {
      document.addProperty("languageId", "");
      document.addProperty("text", text);
      daemon.sendNotification("textDocument/didOpen", Json.of("textDocument", document));
    } else {
      List<JsonObject> changes = List.of(Json.of("text", text));
      daemon.sendNotification(
          "textDocument/didChange", Json.of("textDocument", document, "contentChanges", changes));
    }
  }

  private void withdraw(Path file) {
    if (shared.remove(file)) daemon.sendNotification("textDocument/didClose", Uris.document(file));
  }
}
