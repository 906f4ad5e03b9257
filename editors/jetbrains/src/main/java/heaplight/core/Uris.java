package heaplight.core;

import com.google.gson.JsonObject;
import java.net.URI;
import java.nio.file.Path;

/** Files as the protocol names them. */
final class Uris {
  private Uris() {}

  static String of(Path path) {
    // Java ends a folder's in a slash, which would leave the folder without a name.
    return path.toUri().toASCIIString().replaceFirst("(?<=[^/])/$", "");
  }

  static Path toPath(String uri) {
    return Path.of(URI.create(uri)).normalize();
  }

  /** The parameters of a message about one file. */
  static JsonObject document(Path file) {
    return Json.of("textDocument", Json.of("uri", of(file)));
  }
}
