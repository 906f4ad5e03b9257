package heaplight.core;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the {@code heaplight} program.
 *
 * @param system Java's name for the operating system
 * @param searchPath the value of PATH
 */
record BinaryFinder(String system, String searchPath, Path home, Path root) {
  static final String SETTING = "Settings | Tools | Heaplight";

  /** Throws {@link UserError} if there is none. */
  Path find(String setting) {
    if (!system.equals("Linux")) {
      throw new UserError(
          "Heaplight runs on Linux. Open this project with Remote Development, on a Linux machine,"
              + " in a container or in WSL.");
    }
    String name = setting.strip();
    List<Path> candidates = candidatesFor(name.isEmpty() ? "heaplight" : name);
    return candidates.stream()
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst()
        .orElseThrow(() -> notFound(name, candidates));
  }

  private List<Path> candidatesFor(String name) {
    try {
      if (name.startsWith("~/")) return List.of(Path.of(home.toString(), name.substring(2)));
      if (name.contains("/"))
        return List.of(root.resolve(name.replaceFirst("^\\$PROJECT_DIR\\$/", "")));
      // A relative entry of PATH would mean whatever folder the IDE happened to start in.
      return Stream.of(searchPath.split(":"))
          .filter(folder -> folder.startsWith("/"))
          .map(folder -> Path.of(folder, name))
          .toList();
    } catch (InvalidPathException error) {
      return List.of();
    }
  }

  private static UserError notFound(String name, List<Path> candidates) {
    if (name.isEmpty()) {
      return new UserError(
          "The heaplight program is not on PATH. Install it, or give its path in " + SETTING + ".");
    }
    String cause =
        candidates.stream().anyMatch(Files::exists) ? "is not an executable file" : "was not found";
    return new UserError(
        "%s %s. Give the heaplight program's path in %s, or clear it to use PATH."
            .formatted(name, cause, SETTING));
  }
}
