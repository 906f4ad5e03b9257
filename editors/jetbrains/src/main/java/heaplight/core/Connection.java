package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * JSON-RPC over a pair of streams. It is used on the loop, and calls back there. Reading and
 * writing have a thread each, so a peer that stalls holds up neither the loop nor the other.
 */
final class Connection {
  private static final int METHOD_NOT_FOUND = -32601;
  private static final int INTERNAL_ERROR = -32603;
  private static final int CANCELLED = -32800;

  /** What to do with the peer's messages, by method. */
  record Handlers(
      Map<String, Consumer<JsonElement>> notifications,
      Map<String, Function<JsonElement, CompletableFuture<JsonElement>>> requests) {}

  private final Loop loop;
  private final Handlers handlers;
  private final BlockingQueue<JsonObject> outbox = new LinkedBlockingQueue<>();
  private final Map<Integer, CompletableFuture<JsonElement>> pending = new HashMap<>();
  private final Thread writer;
  private int lastId;
  private boolean isClosed;

  /** {@code onEnd} hears why no more can be read, unless the connection was closed first. */
  Connection(
      Loop loop,
      InputStream input,
      OutputStream output,
      Handlers handlers,
      Consumer<IOException> onEnd) {
    this.loop = loop;
    this.handlers = handlers;
    writer = Loop.thread("writer", () -> writeAll(output, onEnd));
    writer.start();
    Loop.thread("reader", () -> readAll(input, onEnd)).start();
  }

  void sendNotification(String method, JsonElement params) {
    send(Json.of("method", method, "params", params));
  }

  /** Completes {@code reply}. If its owner cancels it first, the peer is told. */
  void request(String method, JsonElement params, CompletableFuture<JsonElement> reply) {
    if (reply.isDone()) return;
    int id = ++lastId;
    pending.put(id, reply);
    send(Json.of("id", id, "method", method, "params", params));
    reply.whenComplete(
        (result, error) -> {
          if (reply.isCancelled()) loop.post(() -> cancel(id));
        });
  }

  /** Fails every pending request with {@code reason}. */
  void close(UserError reason) {
    isClosed = true;
    writer.interrupt();
    outbox.clear();
    var unanswered = List.copyOf(pending.values());
    pending.clear();
    unanswered.forEach(reply -> reply.completeExceptionally(reason));
  }

  private void cancel(int id) {
    if (pending.remove(id) != null) sendNotification("$/cancelRequest", Json.of("id", id));
  }

  private void send(JsonObject message) {
    message.addProperty("jsonrpc", "2.0");
    if (!isClosed) outbox.add(message);
  }

  private void writeAll(OutputStream output, Consumer<IOException> onEnd) {
    try (output) {
      while (true) Framing.write(output, outbox.take());
    } catch (IOException error) {
      end(onEnd, error);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private void readAll(InputStream input, Consumer<IOException> onEnd) {
    try {
      while (true) {
        JsonObject message = Framing.read(input);
        loop.post(() -> receive(message));
      }
    } catch (IOException error) {
      end(onEnd, error);
    }
  }

  private void end(Consumer<IOException> onEnd, IOException cause) {
    loop.post(
        () -> {
          if (!isClosed) onEnd.accept(cause);
        });
  }

  private void receive(JsonObject message) {
    if (isClosed) return;
    String method = Json.text(message, "method");
    JsonElement params = Json.at(message, "params");
    if (method.isEmpty()) {
      settle(message);
    } else if (Json.has(message, "id")) {
      answer(message.get("id"), method, params);
    } else if (handlers.notifications().containsKey(method)) {
      handlers.notifications().get(method).accept(params);
    }
  }

  private void settle(JsonObject response) {
    CompletableFuture<JsonElement> reply = pending.remove(Json.number(response, "id"));
    if (reply == null) return;
    if (!Json.has(response, "error")) {
      reply.complete(Json.at(response, "result"));
    } else if (Json.number(response, "error", "code") == CANCELLED) {
      reply.cancel(false);
    } else {
      reply.completeExceptionally(new UserError(Json.text(response, "error", "message")));
    }
  }

  private void answer(JsonElement id, String method, JsonElement params) {
    var handler = handlers.requests().get(method);
    if (handler == null) {
      send(refusal(id, METHOD_NOT_FOUND, "The editor has no method " + method + "."));
      return;
    }
    CompletableFuture.completedFuture(params)
        .thenCompose(handler)
        .thenApply(result -> Json.of("id", id, "result", result))
        .exceptionally(error -> refusal(id, INTERNAL_ERROR, error.toString()))
        .thenAccept(response -> loop.post(() -> send(response)));
  }

  private static JsonObject refusal(JsonElement id, int code, String message) {
    return Json.of("id", id, "error", Json.of("code", code, "message", message));
  }
}
