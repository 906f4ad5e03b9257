package heaplight.panel;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Locale;

/** What a page is sent: {@code FromIde} of editors/jetbrains/page/ide_link.ts. */
final class IdeMessages {
  private IdeMessages() {}

  static JsonObject welcome(String page, Theme theme) {
    JsonObject message = message("welcome", "theme", look(theme));
    message.addProperty("page", page);
    return message;
  }

  static JsonObject theme(Theme theme) {
    return message("theme", "theme", look(theme));
  }

  static JsonObject notice(JsonObject notice) {
    return message("notice", "notice", notice);
  }

  static JsonObject result(long id, JsonElement result) {
    JsonObject message = message("result", "result", result);
    message.addProperty("id", id);
    return message;
  }

  static JsonObject error(long id, String text) {
    JsonObject message = new JsonObject();
    message.addProperty("kind", "error");
    message.addProperty("id", id);
    message.addProperty("message", text);
    return message;
  }

  private static JsonObject message(String kind, String field, JsonElement value) {
    JsonObject message = new JsonObject();
    message.addProperty("kind", kind);
    message.add(field, value);
    return message;
  }

  private static JsonObject look(Theme theme) {
    JsonObject colors = new JsonObject();
    theme
        .colors()
        .forEach((use, rgb) -> colors.addProperty(name(use), "#%06x".formatted(rgb & 0xffffff)));
    JsonObject look = new JsonObject();
    look.addProperty("kind", name(theme.kind()));
    look.add("colors", colors);
    look.add("font", font(theme.font()));
    look.add("codeFont", font(theme.codeFont()));
    return look;
  }

  private static JsonObject font(Theme.Font font) {
    JsonObject fields = new JsonObject();
    fields.addProperty("family", font.family());
    fields.addProperty("size", font.size());
    return fields;
  }

  private static String name(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
