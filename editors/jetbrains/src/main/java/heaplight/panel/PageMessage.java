package heaplight.panel;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import heaplight.core.SourceLine;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a page sends: {@code ToIde} of editors/jetbrains/page/ide_link.ts. */
sealed interface PageMessage {
  record Request(long id, String method, JsonElement params) implements PageMessage {}

  record Cancel(long id) implements PageMessage {}

  record OpenSource(SourceLine source, boolean takesFocus) implements PageMessage {}

  record HighlightLines(List<SourceLine> lines) implements PageMessage {}

  /** The page is being closed or reloaded, which its stream would show only later. */
  record Leave() implements PageMessage {}

  static PageMessage parse(String text) throws Refusal {
    try {
      return read(JsonParser.parseString(text).getAsJsonObject());
    } catch (InvalidPathException error) {
      throw new Refusal(
          HTTP_BAD_REQUEST, "The IDE cannot open a file of that name: " + error.getReason() + ".");
    } catch (JsonParseException
        | IllegalStateException
        | UnsupportedOperationException
        | NumberFormatException error) {
      throw new Refusal(
          HTTP_BAD_REQUEST, "The IDE cannot read the panel's message. Reload the page.");
    }
  }

  private static PageMessage read(JsonObject message) {
    return switch (field(message, "kind").getAsString()) {
      case "request" ->
          new Request(
              field(message, "id").getAsLong(),
              field(message, "method").getAsString(),
              message.get("params") instanceof JsonObject params ? params : new JsonObject());
      case "cancel" -> new Cancel(field(message, "id").getAsLong());
      case "openSource" ->
          new OpenSource(
              sourceLine(field(message, "source")),
              field(message, "mode").getAsString().equals("focus"));
      case "highlightLines" -> new HighlightLines(sourceLines(field(message, "lines")));
      case "leave" -> new Leave();
      default -> throw new JsonParseException("unknown kind");
    };
  }

  private static List<SourceLine> sourceLines(JsonElement sources) {
    List<SourceLine> lines = new ArrayList<>();
    for (JsonElement source : sources.getAsJsonArray()) {
      try {
        lines.add(sourceLine(source));
      } catch (InvalidPathException ignored) {
        // A profile may name any file, but no editor is showing this one.
      }
    }
    return List.copyOf(lines);
  }

  private static SourceLine sourceLine(JsonElement source) {
    JsonObject fields = source.getAsJsonObject();
    return new SourceLine(
        Path.of(field(fields, "file").getAsString()), field(fields, "line").getAsInt());
  }

  private static JsonElement field(JsonObject object, String name) {
    if (!object.has(name)) {
      throw new JsonParseException("no " + name);
    }
    return object.get(name);
  }
}
