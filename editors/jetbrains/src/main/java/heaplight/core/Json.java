package heaplight.core;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads the fields of messages. A field that is absent or null reads as empty. */
final class Json {
  private static final Gson GSON = new Gson();

  private Json() {}

  /** From names and values in turn. */
  static JsonObject of(Object... fields) {
    var object = new JsonObject();
    for (int i = 0; i < fields.length; i += 2) {
      Object value = fields[i + 1];
      object.add(
          (String) fields[i], value instanceof JsonElement json ? json : GSON.toJsonTree(value));
    }
    return object;
  }

  static JsonElement at(JsonElement json, String... path) {
    JsonElement found = json;
    for (String name : path) {
      found = found instanceof JsonObject object ? object.get(name) : null;
    }
    return found == null ? JsonNull.INSTANCE : found;
  }

  static boolean has(JsonElement json, String... path) {
    return !at(json, path).isJsonNull();
  }

  static String text(JsonElement json, String... path) {
    return at(json, path) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  static int number(JsonElement json, String... path) {
    return at(json, path) instanceof JsonPrimitive value && value.isNumber() ? value.getAsInt() : 0;
  }

  static boolean isTrue(JsonElement json, String... path) {
    return at(json, path) instanceof JsonPrimitive value && value.getAsBoolean();
  }

  static List<JsonElement> list(JsonElement json, String... path) {
    var items = new ArrayList<JsonElement>();
    if (at(json, path) instanceof JsonArray array) array.forEach(items::add);
    return items;
  }
}
