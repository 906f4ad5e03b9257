package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** The project's daemon, whichever process that is just now. It is used on the loop. */
final class Daemon {
  private static final Duration START_PATIENCE = Duration.ofSeconds(30);

  private final Ide ide;
  private final Path root;
  private final Loop loop;
  private final Connection.Handlers handlers =
      new Connection.Handlers(new HashMap<>(), new HashMap<>());
  private final List<Runnable> connectListeners = new ArrayList<>();
  private final List<Runnable> disconnectListeners = new ArrayList<>();
  private final RestartPolicy restarts = new RestartPolicy();

  /** What is to be sent once the daemon is ready, and the replies that it owes. */
  private final List<Runnable> unsent = new ArrayList<>();

  private final List<CompletableFuture<?>> owed = new ArrayList<>();
  private State state = State.IDLE;
  private boolean isFirstAttempt = true;
  private DaemonProcess process;
  private Connection connection;

  private enum State {
    IDLE,
    STARTING,
    READY,
    /** The user knows why. Only a request or a restart tries again. */
    FAILED,
    CLOSED
  }

  Daemon(Ide ide, Path root, Loop loop) {
    this.ide = ide;
    this.root = root;
    this.loop = loop;
  }

  void onNotification(String method, Consumer<JsonElement> handler) {
    handlers.notifications().put(method, handler);
  }

  void onRequest(String method, Function<JsonElement, CompletableFuture<JsonElement>> handler) {
    handlers.requests().put(method, handler);
  }

  /** For a request whose answer is always null. */
  void acknowledge(String method, Runnable handler) {
    onRequest(
        method,
        params -> {
          handler.run();
          return CompletableFuture.completedFuture(JsonNull.INSTANCE);
        });
  }

  /** A daemon is ready, and has heard nothing yet. */
  void onConnected(Runnable listener) {
    connectListeners.add(listener);
  }

  void onDisconnected(Runnable listener) {
    disconnectListeners.add(listener);
  }

  boolean isReady() {
    return state == State.READY;
  }

  /** Whether no daemon has failed or ended before this one. */
  boolean isFirstAttempt() {
    return isFirstAttempt;
  }

  /** Starts the daemon for something that the user did not ask for, so it does not insist. */
  void wake() {
    if (state == State.IDLE && ide.isTrusted()) start();
  }

  /** It is lost if no daemon is ready or starting. */
  void sendNotification(String method, JsonElement params) {
    if (isReady()) connection.sendNotification(method, params);
    if (state == State.STARTING) unsent.add(() -> connection.sendNotification(method, params));
  }

  CompletableFuture<JsonElement> request(String method, JsonElement params) {
    var reply = new CompletableFuture<JsonElement>();
    request(method, params, reply);
    return reply;
  }

  /** Starts the daemon if need be. */
  void request(String method, JsonElement params, CompletableFuture<JsonElement> reply) {
    switch (state) {
      case READY -> connection.request(method, params, reply);
      case CLOSED -> reply.completeExceptionally(Loop.closed());
      default -> {
        unsent.add(() -> connection.request(method, params, reply));
        owed.add(reply);
        if (state != State.STARTING) start();
      }
    }
  }

  void restart() {
    if (state == State.CLOSED) return;
    stop(State.IDLE, new UserError("The Heaplight daemon was restarted. Try again."));
    restarts.forget();
    wake();
  }

  void close() {
    stop(State.CLOSED, Loop.closed());
  }

  private void start() {
    state = State.STARTING;
    try {
      process = launch();
    } catch (UserError error) {
      fail(error);
      return;
    }
    Process streams = process.process();
    connection =
        new Connection(
            loop, streams.getInputStream(), streams.getOutputStream(), handlers, this::onEnd);
    Connection started = connection;
    var greeting = new CompletableFuture<JsonElement>();
    greeting.whenComplete(
        (result, error) -> {
          if (connection == started) onGreeted(result);
        });
    connection.request("initialize", initializeParams(), greeting);
    loop.postAfter(START_PATIENCE, () -> greeting.complete(JsonNull.INSTANCE));
  }

  private DaemonProcess launch() {
    // The project's own settings can name the program.
    if (!ide.isTrusted()) {
      throw new UserError("Heaplight builds and runs code. Trust this project to allow that here.");
    }
    Map<String, String> environment = ide.environment();
    Path home = Path.of(System.getProperty("user.home"));
    var finder =
        new BinaryFinder(
            System.getProperty("os.name"), environment.getOrDefault("PATH", ""), home, root);
    var log = new EscapeFilter();
    return DaemonProcess.start(
        finder.find(ide.binaryPath()),
        root,
        environment,
        text -> loop.post(() -> ide.print(log.plain(text))));
  }

  private JsonObject initializeParams() {
    JsonObject refreshes = Json.of("refreshSupport", true);
    JsonObject capabilities =
        Json.of(
            "window", Json.of("workDoneProgress", true),
            "workspace", Json.of("codeLens", refreshes, "inlayHint", refreshes));
    JsonObject params = Json.of("rootUri", Uris.of(root), "capabilities", capabilities);
    params.addProperty("processId", ProcessHandle.current().pid());
    params.add("initializationOptions", Json.of("panel", true));
    return params;
  }

  private void onGreeted(JsonElement result) {
    if (!Json.text(result, "serverInfo", "name").equals("heaplight")) {
      failAsWrongProgram();
      return;
    }
    state = State.READY;
    connection.sendNotification("initialized", new JsonObject());
    connectListeners.forEach(Runnable::run);
    unsent.forEach(Runnable::run);
    unsent.clear();
    owed.clear();
  }

  private void onEnd(IOException cause) {
    if (!isReady()) {
      failAsWrongProgram();
      return;
    }
    String what = cause instanceof ProtocolException ? "sent " + cause.getMessage() : "ended";
    ide.print("The Heaplight daemon " + what + ".\n");
    stop(State.IDLE, new UserError("The Heaplight daemon ended before it replied. Try again."));
    if (restarts.allowsRestartAfter(Instant.now())) {
      wake();
    } else {
      fail(new UserError("The Heaplight daemon keeps crashing. See its console, then restart it."));
    }
  }

  private void failAsWrongProgram() {
    fail(
        new UserError(
            "%s did not start as Heaplight's daemon. See its console, and check the path in %s."
                .formatted(process.binary(), BinaryFinder.SETTING)));
  }

  private void fail(UserError error) {
    // Whoever sent a request tells the user.
    if (owed.isEmpty()) {
      Action again = new Action("Restart the Daemon", () -> loop.post(this::restart));
      ide.tell(Severity.ERROR, error.getMessage(), List.of(again));
    }
    stop(State.FAILED, error);
  }

  private void stop(State next, UserError reason) {
    boolean wasReady = isReady();
    Connection ended = connection;
    var unanswered = List.copyOf(owed);
    state = next;
    isFirstAttempt = false;
    connection = null;
    unsent.clear();
    owed.clear();
    if (ended != null) {
      process.end();
      ended.close(reason);
    }
    unanswered.forEach(reply -> reply.completeExceptionally(reason));
    if (wasReady) disconnectListeners.forEach(Runnable::run);
  }
}
