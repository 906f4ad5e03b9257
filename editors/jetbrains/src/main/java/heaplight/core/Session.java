package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Heaplight in one project. Any thread may call it, and no method blocks. The daemon starts when it
 * is first needed. A method with no result tells the user of its own failure. Results arrive on the
 * session's one thread, so what follows them must not block.
 */
public final class Session implements AutoCloseable {
  private final Ide ide;
  private final Loop loop = new Loop();
  private final Daemon daemon;
  private final Documents documents;
  private final Runs runs;
  private final ProgressBars progressBars;
  private final Messages messages;
  private final Commands commands;
  private final Marks marks;

  /** Starts nothing. */
  public Session(Ide ide, Path root) {
    this.ide = ide;
    daemon = new Daemon(ide, root, loop);
    documents = new Documents(daemon, loop);
    runs = new Runs(ide, daemon);
    progressBars = new ProgressBars(ide, daemon, loop);
    messages = new Messages(ide, daemon);
    commands = new Commands(ide, loop, daemon, documents, runs, messages);
    marks = new Marks(ide, daemon, documents, loop, commands::execute);
  }

  /** An editor shows the file. Its marks will carry {@code version}, which each edit changes. */
  public void fileOpened(Path file, long version, String text) {
    loop.post(() -> documents.open(file, version, text));
  }

  /** May be called for each key that is typed. */
  public void fileChanged(Path file, long version, String text) {
    loop.post(() -> documents.change(file, version, text));
  }

  /** For every kind of file, open or not, once it is on the disk. */
  public void fileSaved(Path file) {
    loop.post(() -> documents.save(file));
  }

  public void fileClosed(Path file) {
    loop.post(() -> documents.close(file));
  }

  /** Profiles the test around the line, or else asks which of the file's. */
  public void runAt(SourceLine place) {
    loop.post(() -> commands.runAt(place));
  }

  /** Profiles the last test again. */
  public void runAgain() {
    String none = "No test has been profiled yet. Click the icon beside one.";
    loop.post(
        () ->
            runs.lastTest()
                .ifPresentOrElse(
                    test -> commands.execute(Commands.PROFILE_TEST, test),
                    () -> ide.tell(Severity.INFO, none, List.of())));
  }

  /** Builds the file's tests, and asks which of those that their framework lists to profile. */
  public void pickTest(Path file) {
    loop.post(() -> commands.execute(Commands.PICK_TEST, Json.of("uri", Uris.of(file))));
  }

  /** Profiles every test of a file or folder, and shows their ranking. */
  public void profileAll(Path fileOrFolder) {
    loop.post(() -> commands.execute(Commands.PROFILE_ALL, Json.of("uri", Uris.of(fileOrFolder))));
  }

  /** Shows the function around the line. */
  public void showInFlameGraph(SourceLine place) {
    loop.post(
        () ->
            runs.reveal(
                "host/showFunction", Json.of("uri", Uris.of(place.file()), "line", place.line())));
  }

  public void openProfile(String pathOrUrl) {
    loop.post(
        () -> commands.load("Opening the profile", "heaplight/open", Json.of("path", pathOrUrl)));
  }

  /** Polls a service's heap profile into a run, until that is stopped. */
  public void monitor(String url) {
    loop.post(
        () ->
            commands.load(
                "Reaching the service", "heaplight.monitor", Json.of("url", url.strip())));
  }

  /** Records a running program until that is stopped, which leaves the program running. */
  public void attach(String url) {
    loop.post(
        () -> commands.load("Reaching the app", "heaplight.attach", Json.of("url", url.strip())));
  }

  /** Stops every run, and keeps its profile so far. */
  public void stopRuns() {
    loop.post(
        () -> {
          runs.stopAll();
          // Listing tests, and profiling all of them, have progress but no run.
          progressBars.cancelAll();
        });
  }

  /** Turns re-running on save off for every test. */
  public void stopWatching() {
    commands.execute("heaplight.stopWatching", new JsonObject());
  }

  public void clearMarks() {
    commands.execute("heaplight.clearMarks", new JsonObject());
  }

  /** Replaces the daemon. Call it too when the project becomes trusted or the path is changed. */
  public void restart() {
    loop.post(daemon::restart);
  }

  /** Whether any run is under way. */
  public boolean isRunning() {
    return !runs.isEmpty() || !progressBars.isEmpty();
  }

  /** The line's costs in full, as HTML with all names escaped; empty if it has none. */
  public CompletableFuture<String> hoverHtml(SourceLine place) {
    var hover = new CompletableFuture<JsonElement>();
    loop.post(hover, () -> marks.hover(place, hover));
    return hover.handle((result, error) -> Html.of(Json.text(result, "contents", "value")));
  }

  /**
   * One of the daemon's requests or commands, for the panel. One that builds saves all files first.
   * A failure's message is for the user. Cancelling the result cancels a request, and stops a run.
   */
  public CompletableFuture<JsonElement> call(String method, JsonElement params) {
    return commands.call(method, params);
  }

  /** Ends the daemon and its runs. Later calls do nothing, or fail. */
  @Override
  public void close() {
    messages.close();
    loop.post(daemon::close);
    loop.close();
  }
}
