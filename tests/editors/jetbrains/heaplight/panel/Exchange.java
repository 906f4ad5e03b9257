package heaplight.panel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;

/** One request on a socket of its own. Java's HTTP clients do not let a test choose its Host. */
final class Exchange implements AutoCloseable {
  final int status;
  final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  final BufferedReader body;
  private final Socket socket;

  /** Each of {@code requestHeaders} is a whole line. */
  Exchange(String method, URI address, String content, String... requestHeaders)
      throws IOException {
    socket = new Socket(address.getHost(), address.getPort());
    socket.setSoTimeout(60_000);
    var request = new StringBuilder(method + " " + address.getRawPath() + " HTTP/1.1\r\n");
    for (String header : requestHeaders) {
      request.append(header).append("\r\n");
    }
    request.append("Content-Length: " + content.getBytes(UTF_8).length + "\r\n\r\n" + content);
    socket.getOutputStream().write(request.toString().getBytes(UTF_8));
    body = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    status = Integer.parseInt(body.readLine().split(" ")[1]);
    for (String line = body.readLine(); !line.isEmpty(); line = body.readLine()) {
      String[] parts = line.split(": ", 2);
      headers.put(parts[0], parts[1]);
    }
  }

  static String hostOf(URI address) {
    return "Host: " + address.getAuthority();
  }

  static int statusOf(String method, URI address, String content, String... requestHeaders)
      throws IOException {
    try (var exchange = new Exchange(method, address, content, requestHeaders)) {
      return exchange.status;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
