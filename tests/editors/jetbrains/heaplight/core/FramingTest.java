package heaplight.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
  @Test
  void readsWhatItWrites() throws IOException {
    JsonObject message = Json.of("text", "café 😀\r\n\r\n", "result", JsonNull.INSTANCE);
    var output = new ByteArrayOutputStream();
    Framing.write(output, message);
    Framing.write(output, message);
    var input = new ByteArrayInputStream(output.toByteArray());
    assertEquals(message, Framing.read(input));
    assertEquals(message, Framing.read(input));
    assertThrows(EOFException.class, () -> Framing.read(input));
  }

  @Test
  void countsBytesAndSkipsOtherHeaders() throws IOException {
    assertEquals(
        Json.of("é", 1), read("content-length:8\r\nContent-Type: a:b\r\n\r\n{\"é\":1}rest"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "usage\n",
        "A: 1\r\n\r\n{}",
        "Content-Length: -2\r\n\r\n{}",
        "Content-Length: 999999999\r\n\r\n",
        "Content-Length: 99999999999\r\n\r\n",
        "Content-Length: 0\r\n\r\n",
        "Content-Length: 1\r\n\r\n{",
        "Content-Length: 2\r\n\r\n[]"
      })
  void refusesWhatIsNoMessage(String text) {
    assertThrows(ProtocolException.class, () -> read(text));
  }

  @Test
  void refusesAnEndlessHeader() {
    assertThrows(ProtocolException.class, () -> read("x".repeat(100_000)));
  }

  @Test
  void takesACutOffMessageForTheEnd() {
    assertThrows(EOFException.class, () -> read("Content-Length: 9\r\n\r\n{}"));
  }

  private static JsonObject read(String text) throws IOException {
    return Framing.read(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
  }
}
