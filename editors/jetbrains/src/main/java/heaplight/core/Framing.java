package heaplight.core;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;

/** The Language Server Protocol's framing: headers, a blank line, and so many bytes of JSON. */
final class Framing {
  private static final int MOST_HEADER_BYTES = 4096;
  private static final int MOST_BODY_BYTES = 256 << 20;

  private Framing() {}

  static void write(OutputStream output, JsonObject message) throws IOException {
    byte[] body = message.toString().getBytes(StandardCharsets.UTF_8);
    output.write(("Content-Length: " + body.length + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
    output.write(body);
    output.flush();
  }

  /**
   * Throws {@link EOFException} at the end, and {@link ProtocolException} for what is no message.
   */
  static JsonObject read(InputStream input) throws IOException {
    int length = -1;
    for (String line = readLine(input); !line.isEmpty(); line = readLine(input)) {
      String[] header = line.split(":", 2);
      if (header.length < 2) throw new ProtocolException("a line that is no header");
      if (header[0].equalsIgnoreCase("Content-Length")) length = lengthOf(header[1].strip());
    }
    if (length < 0) throw new ProtocolException("a message with no Content-Length");
    byte[] body = input.readNBytes(length);
    if (body.length < length) throw new EOFException();
    return parse(new String(body, StandardCharsets.UTF_8));
  }

  private static String readLine(InputStream input) throws IOException {
    var line = new StringBuilder();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) throw new EOFException();
      if (line.length() == MOST_HEADER_BYTES) throw new ProtocolException("an endless header");
      line.append((char) next);
    }
    return line.toString().strip();
  }

  private static int lengthOf(String digits) throws ProtocolException {
    if (!digits.matches("[0-9]{1,9}") || Integer.parseInt(digits) > MOST_BODY_BYTES) {
      throw new ProtocolException("a wrong Content-Length");
    }
    return Integer.parseInt(digits);
  }

  private static JsonObject parse(String body) throws ProtocolException {
    try {
      return JsonParser.parseString(body).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException error) {
      throw new ProtocolException("a message that is no JSON object");
    }
  }
}
