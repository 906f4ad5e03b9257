package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Puts the daemon's messages and questions, and failures, to the user. */
final class Messages {
  private static final Logger LOG = Logger.getLogger(Messages.class.getName());

  private final Ide ide;
  private final Set<CompletableFuture<OptionalInt>> unanswered = ConcurrentHashMap.newKeySet();
  private volatile boolean isClosed;

  Messages(Ide ide, Daemon daemon) {
    this.ide = ide;
    daemon.onNotification(
        "window/showMessage",
        params ->
            ide.tell(
                severityOf(Json.number(params, "type")), Json.text(params, "message"), List.of()));
    daemon.onRequest(
        "window/showMessageRequest",
        params -> choose(Json.text(params, "message"), Json.list(params, "actions"), "title"));
    daemon.onDisconnected(() -> unanswered.forEach(answer -> answer.cancel(false)));
  }

  /** The protocol numbers messages and diagnostics alike. */
  static Severity severityOf(int number) {
    return switch (number) {
      case 1 -> Severity.ERROR;
      case 2 -> Severity.WARNING;
      default -> Severity.INFO;
    };
  }

  /** The item that the user picks by its {@code field}, or JSON's null. */
  CompletableFuture<JsonElement> choose(String question, List<JsonElement> items, String field) {
    CompletableFuture<OptionalInt> answer =
        ide.ask(question, items.stream().map(item -> Json.text(item, field)).toList());
    unanswered.add(answer);
    return answer.handle(
        (index, error) -> {
          unanswered.remove(answer);
          return error == null && index.isPresent()
              ? items.get(index.getAsInt())
              : JsonNull.INSTANCE;
        });
  }

  /** Tells the user if the work fails, unless they cancelled it. */
  void tellFailureOf(CompletableFuture<?> work) {
    work.whenComplete(
        (result, error) -> {
          Throwable cause = error instanceof CompletionException ? error.getCause() : error;
          if (cause == null || cause instanceof CancellationException || isClosed) return;
          if (!(cause instanceof UserError)) LOG.log(Level.WARNING, "A command failed.", cause);
          ide.tell(
              Severity.ERROR,
              Objects.requireNonNullElse(cause.getMessage(), cause.toString()),
              List.of());
        });
  }

  /** What fails because the project is closing needs no message. */
  void close() {
    isClosed = true;
  }
}
