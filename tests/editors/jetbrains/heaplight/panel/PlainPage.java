package heaplight.panel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;

/** Speaks to the server as a page does, and reads only when the test says so. */
final class PlainPage {
  final JsonObject welcome;
  final URI address;
  private final Exchange events;

  PlainPage(PanelServer server) throws IOException {
    URI folder = server.address();
    events = new Exchange("GET", folder.resolve("events"), "", Exchange.hostOf(folder));
    assertEquals(200, events.status);
    welcome = next();
    address = folder.resolve("pages/" + welcome.get("page").getAsString());
  }

  /** Single quotes stand for double ones. */
  static JsonObject json(String text) {
    return JsonParser.parseString(text.replace('\'', '"')).getAsJsonObject();
  }

  /** Returns the status. Single quotes stand for double ones. */
  int post(String message) throws IOException {
    return Exchange.statusOf("POST", address, message.replace('\'', '"'), Exchange.hostOf(address));
  }

  void request(int id, String method) throws IOException {
    assertEquals(204, post("{'kind':'request','id':%d,'method':'%s'}".formatted(id, method)));
  }

  /** The next message, which must be shorter than one of the stream's chunks. */
  JsonObject next() throws IOException {
    String line = events.body.readLine();
    while (!line.startsWith("data: ")) {
      line = events.body.readLine();
    }
    return JsonParser.parseString(line.substring("data: ".length())).getAsJsonObject();
  }

  /** Goes without a word, as a crashed tab does. */
  void vanish() throws IOException {
    events.close();
  }
}
