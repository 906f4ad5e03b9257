package heaplight.core;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** What a {@link Session} needs of the IDE. It calls from its own threads, and no method blocks. */
public interface Ide {
  /** Whether the user trusts the project. Asked before each start of the daemon. */
  boolean isTrusted();

  /** The setting for the binary's path, as the user typed it; empty to use PATH. */
  String binaryPath();

  /** The variables for the daemon, and so for builds and tests, with the PATH to find it on. */
  default Map<String, String> environment() {
    return System.getenv();
  }

  /** Writes every edited file to disk, since the build reads it there. */
  CompletableFuture<Void> saveFiles();

  /** Replaces all marks of an open file, unless its text is no longer that of their version. */
  void showMarks(Path file, FileMarks marks);

  /** Opens the tool window, and leaves the keyboard where it is. */
  void showPanel();

  /** Passes on one of the notices of editors/panel/host.ts. */
  void notifyPanel(JsonObject notice);

  /** Adds plain text to the console. */
  void print(String text);

  void clearConsole();

  void showConsole();

  /** Shows a message, which is plain text, with a button for each action. */
  void tell(Severity severity, String message, List<Action> actions);

  /** The index of the user's answer; empty if they decline. All of it is plain text. */
  CompletableFuture<OptionalInt> ask(String question, List<String> answers);

  /** Shows work in the status bar until the result is closed. Its button runs {@code cancel}. */
  Progress showProgress(String title, Runnable cancel);
}
