package heaplight.panel;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_NO_CONTENT;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/**
 * What each address under the secret means. The other end is editors/jetbrains/page/ide_link.ts.
 */
final class Site implements HttpHandler {
  private static final int MAX_MESSAGE_BYTES = 1 << 20;
  private static final String PAGES = "pages/";
  private static final Map<String, String> FILE_TYPES =
      Map.of(
          "index.html", "text/html",
          "main.js", "text/javascript",
          "style.css", "text/css",
          "icon.svg", "image/svg+xml");

  private final Guard guard;
  private final Pages pages;

  Site(Guard guard, Pages pages) {
    this.guard = guard;
    this.pages = pages;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try {
      route(exchange, guard.admit(exchange));
    } catch (Refusal refusal) {
      // What is left of the request's body would be read as the next request.
      exchange.getResponseHeaders().set("Connection", "close");
      reply(exchange, refusal.status(), "text/plain", refusal.getMessage().getBytes(UTF_8));
    }
    // Not in a `finally`: this would wait for a stalled page, whereas after an exception the server
    // drops the connection.
    exchange.close();
  }

  private void route(HttpExchange exchange, String path) throws IOException, Refusal {
    String method = path.startsWith(PAGES) ? "POST" : "GET";
    if (!exchange.getRequestMethod().equals(method)) {
      exchange.getResponseHeaders().set("Allow", method);
      throw new Refusal(HTTP_BAD_METHOD, "This address takes only " + method + ".");
    }
    if (path.startsWith(PAGES)) {
      receive(exchange, pages.find(path.substring(PAGES.length())));
    } else if (path.equals("events")) {
      stream(exchange);
    } else {
      sendFile(exchange, path.isEmpty() ? "index.html" : path);
    }
  }

  /** Returns before a request is answered, since a browser has only six connections to a server. */
  private void receive(HttpExchange exchange, Page page) throws IOException, Refusal {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_MESSAGE_BYTES + 1);
    if (body.length > MAX_MESSAGE_BYTES) {
      throw new Refusal(HTTP_ENTITY_TOO_LARGE, "The panel's message is over 1 MiB. Ask for less.");
    }
    PageMessage message = PageMessage.parse(new String(body, UTF_8));
    if (message instanceof PageMessage.Leave) {
      pages.remove(page);
    } else {
      page.receive(message);
    }
    exchange.sendResponseHeaders(HTTP_NO_CONTENT, -1);
  }

  private void stream(HttpExchange exchange) throws IOException, Refusal {
    EventStream events = new EventStream();
    Page page = pages.open(events);
    try {
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(HTTP_OK, 0);
      events.writeTo(exchange.getResponseBody());
    } finally {
      pages.remove(page);
    }
  }

  private static void sendFile(HttpExchange exchange, String name) throws IOException, Refusal {
    String type = FILE_TYPES.get(name);
    if (type == null) {
      throw new Refusal(HTTP_NOT_FOUND, "The panel has no such file.");
    }
    try (InputStream file = Site.class.getResourceAsStream("/panel/" + name)) {
      if (file == null) {
        throw new Refusal(
            HTTP_INTERNAL_ERROR,
            "This plugin was built without its panel. Run “npm run build”, and build it again.");
      }
      reply(exchange, HTTP_OK, type, file.readAllBytes());
    }
  }

  private static void reply(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
