package heaplight.panel;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Keeps the panel to whoever was given its address. Every user of the machine and every site in the
 * browser can reach the port, and a page can build and run the project's code.
 */
final class Guard {
  private static final Map<String, String> REPLY_HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
              + "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
              + "frame-ancestors 'none'",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private final String host;
  private final String origin;
  private final String secretFolder;
  private volatile boolean isClosed;

  Guard(InetSocketAddress socket) {
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    host = socket.getAddress().getHostAddress() + ":" + socket.getPort();
    origin = "http://" + host;
    secretFolder = "/" + HexFormat.of().formatHex(secret) + "/";
  }

  URI address() {
    return URI.create(origin + secretFolder);
  }

  /** Admits no one from now on. */
  void close() {
    isClosed = true;
  }

  /** Protects the reply, whatever it will be, and returns the part of the path after the secret. */
  String admit(HttpExchange exchange) throws Refusal {
    REPLY_HEADERS.forEach(exchange.getResponseHeaders()::set);
    String path = exchange.getRequestURI().getRawPath();
    if (isClosed || !isFromOwnPage(exchange.getRequestHeaders()) || !startsWithSecret(path)) {
      throw new Refusal(
          HTTP_FORBIDDEN, "This is not the panel's address. Open the panel from the IDE again.");
    }
    return path.substring(secretFolder.length());
  }

  /** A site can make its own name mean loopback, but the browser still sends that name. */
  private boolean isFromOwnPage(Headers headers) {
    List<String> origins = headers.get("Origin");
    return List.of(host).equals(headers.get("Host"))
        && (origins == null || origins.equals(List.of(origin)));
  }

  private boolean startsWithSecret(String path) {
    byte[] secret = secretFolder.getBytes(UTF_8);
    return MessageDigest.isEqual(secret, Arrays.copyOf(path.getBytes(UTF_8), secret.length));
  }
}
