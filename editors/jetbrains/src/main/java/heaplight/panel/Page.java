package heaplight.panel;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** One load of the panel, and the requests that it is waiting for. Any thread may call. */
final class Page {
  /** The daemon's other methods are the plugin's to call: they open files and end it. */
  private static final Pattern PANEL_METHOD = Pattern.compile("heaplight[/.]\\w+");

  /** A command, such as a run, goes on when the page that gave it is closed or reloaded. */
  private record Pending(CompletableFuture<JsonElement> reply, boolean isCommand) {}

  private final PanelHost host;
  private final Highlights highlights;
  private final EventStream events;
  private final Map<Long, Pending> requests = new ConcurrentHashMap<>();
  private volatile boolean isClosed;

  Page(PanelHost host, Highlights highlights, EventStream events) {
    this.host = host;
    this.highlights = highlights;
    this.events = events;
  }

  void receive(PageMessage message) {
    if (message instanceof PageMessage.Request request) {
      answer(request);
    } else if (message instanceof PageMessage.Cancel cancel) {
      cancel(cancel.id());
    } else if (message instanceof PageMessage.OpenSource open) {
      host.openSource(open.source(), open.takesFocus());
    } else if (message instanceof PageMessage.HighlightLines highlight) {
      highlights.show(this, highlight.lines());
    }
  }

  void send(JsonObject message) {
    events.send(message);
  }

  boolean isClosed() {
    return isClosed;
  }

  void close() {
    isClosed = true;
    events.abort();
    cancelQueries();
    highlights.show(this, List.of());
  }

  private void answer(PageMessage.Request request) {
    long id = request.id();
    CompletableFuture<JsonElement> reply = call(request);
    var pending = new Pending(reply, request.method().startsWith("heaplight."));
    requests.put(id, pending);
    reply.whenComplete(
        (result, failure) -> {
          requests.remove(id, pending);
          send(
              failure == null
                  ? IdeMessages.result(id, result)
                  : IdeMessages.error(id, cause(failure)));
        });
    // The page may have been lost while the host was being called.
    if (isClosed) {
      cancelQueries();
    }
  }

  private CompletableFuture<JsonElement> call(PageMessage.Request request) {
    if (PANEL_METHOD.matcher(request.method()).matches()) {
      return host.call(request.method(), request.params());
    }
    return CompletableFuture.failedFuture(
        new IllegalArgumentException("The panel may not call " + request.method() + "."));
  }

  private void cancel(long id) {
    Pending pending = requests.get(id);
    if (pending != null) {
      pending.reply().cancel(false);
    }
  }

  private void cancelQueries() {
    for (Pending pending : requests.values()) {
      if (!pending.isCommand()) {
        pending.reply().cancel(false);
      }
    }
  }

  private static String cause(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return cause(failure.getCause());
    }
    if (failure instanceof CancellationException) {
      return "The request was cancelled.";
    }
    return Objects.requireNonNullElseGet(failure.getMessage(), failure::toString);
  }
}
