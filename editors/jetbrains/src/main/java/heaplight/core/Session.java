package heaplight.core;

import com.google.gson.JsonElement;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * Heaplight in one project. Any thread may call it, and no method blocks. The daemon starts when it
 * is first needed. A method with no result tells the user of its own failure.
 */
public final class Session implements AutoCloseable {
  /** Starts nothing. */
  public Session(Ide ide, Path root) {}

  /** An editor shows the file. Its marks will carry {@code version}, which each edit changes. */
  public void fileOpened(Path file, long version, String text) {}

  /** May be called for each key that is typed. */
  public void fileChanged(Path file, long version, String text) {}

  /** For every kind of file, open or not, once it is on the disk. */
  public void fileSaved(Path file) {}

  public void fileClosed(Path file) {}

  /** Profiles the test around the line, or else asks which of the file's. */
  public void runAt(SourceLine place) {}

  /** Profiles the last test again. */
  public void runAgain() {}

  /** Builds the file's tests, and asks which of those that their framework lists to profile. */
  public void pickTest(Path file) {}

  /** Profiles every test of a file or folder, and shows their ranking. */
  public void profileAll(Path fileOrFolder) {}

  /** Shows the function around the line. */
  public void showInFlameGraph(SourceLine place) {}

  public void openProfile(String pathOrUrl) {}

  /** Polls a service's heap profile into a run, until that is stopped. */
  public void monitor(String url) {}

  /** Stops every run, and keeps its profile so far. */
  public void stopRuns() {}

  /** Turns re-running on save off for every test. */
  public void stopWatching() {}

  public void clearMarks() {}

  /** Replaces the daemon. Call it too when the project becomes trusted or the path is changed. */
  public void restart() {}

  /** Whether any run is under way. */
  public boolean isRunning() {
    return false;
  }

  /** The line's costs in full, as HTML with all names escaped; empty if it has none. */
  public CompletableFuture<String> hoverHtml(SourceLine place) {
    return CompletableFuture.completedFuture("");
  }

  /**
   * One of the daemon's requests or commands, for the panel. One that builds saves all files first.
   * A failure's message is for the user. Cancelling the result cancels a request, and stops a run.
   */
  public CompletableFuture<JsonElement> call(String method, JsonElement params) {
    return CompletableFuture.failedFuture(new UnsupportedOperationException(method));
  }

  /** Ends the daemon and its runs. Later calls do nothing, or fail. */
  @Override
  public void close() {}
}
