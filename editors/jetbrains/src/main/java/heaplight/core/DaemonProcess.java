package heaplight.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A running {@code heaplight serve --stdio}. */
record DaemonProcess(Path binary, Process process) {
  /** The daemon itself gives its tests 2 seconds. */
  private static final int LEAVING_SECONDS = 5;

  /** Hands what it writes to standard error to {@code log}, on another thread. */
  static DaemonProcess start(
      Path binary, Path root, Map<String, String> environment, Consumer<String> log) {
    var builder =
        new ProcessBuilder(binary.toString(), "serve", "--stdio").directory(root.toFile());
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      Loop.thread("log", () -> drain(process.getErrorStream(), log)).start();
      return new DaemonProcess(binary, process);
    } catch (IOException error) {
      throw new UserError(error.getMessage() + ". Check the path in " + BinaryFinder.SETTING + ".");
    }
  }

  /** Asks it to stop its runs and leave. It is killed if it stays, and so is what it started. */
  void end() {
    // Process.destroy would wait for a write that is stuck in a full pipe, and a handle does not.
    ProcessHandle handle = process.toHandle();
    List<ProcessHandle> descendants = handle.descendants().toList();
    handle.destroy();
    process
        .onExit()
        .completeOnTimeout(process, LEAVING_SECONDS, TimeUnit.SECONDS)
        .thenRun(
            () -> {
              handle.destroyForcibly();
              descendants.forEach(ProcessHandle::destroyForcibly);
            });
  }

  private static void drain(InputStream errors, Consumer<String> log) {
    var buffer = new char[8192];
    try (var reader = new InputStreamReader(errors, StandardCharsets.UTF_8)) {
      for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
        log.accept(new String(buffer, 0, count));
      }
    } catch (IOException error) {
      log.accept("The daemon's log cannot be read: " + error.getMessage() + "\n");
    }
  }
}
