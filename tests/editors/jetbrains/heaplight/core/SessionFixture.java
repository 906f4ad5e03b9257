package heaplight.core;

import static heaplight.core.Eventually.eventually;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a session of its own, and checks that closing it leaves no process. */
@Timeout(300)
abstract class SessionFixture {
  final RecordingIde ide = new RecordingIde();
  Session session;

  private final Set<ProcessHandle> strangers =
      Set.copyOf(ProcessHandle.current().children().toList());

  abstract Path root();

  static void needs(Path program) {
    boolean isThere = Files.isExecutable(program);
    if ("true".equals(System.getenv("CI")))
      assertTrue(isThere, program + " is missing, and CI skips no tests.");
    if (!isThere) System.err.println("SKIPPED: " + program + " is missing.");
    assumeTrue(isThere, program + " is missing.");
  }

  @BeforeEach
  void openSession(@TempDir Path state) {
    needs(RecordingIde.BINARY);
    ide.environment.put("XDG_STATE_HOME", state.toString());
    ide.environment.put("XDG_CACHE_HOME", state.resolve("cache").toString());
    session = new Session(ide, root());
  }

  @AfterEach
  void closeSession() throws InterruptedException {
    if (session == null) return;
    List<ProcessHandle> descendants =
        daemons().stream().flatMap(ProcessHandle::descendants).toList();
    session.close();
    eventually("the daemon to end", () -> daemons().isEmpty());
    // One that nobody has reaped has no command.
    eventually(
        "its children to end",
        () -> descendants.stream().allMatch(child -> child.info().command().isEmpty()));
  }

  /** The processes that this test's session started. */
  List<ProcessHandle> daemons() {
    return ProcessHandle.current().children().filter(child -> !strangers.contains(child)).toList();
  }

  /** Returns once the session has dealt with all earlier calls. It starts no daemon. */
  void settle() {
    session.hoverHtml(new SourceLine(root().resolve("absent.cpp"), 1)).join();
  }

  FileMarks marksOf(Path file, Predicate<FileMarks> areAwaited) throws InterruptedException {
    var seen = new FileMarks[1];
    eventually(
        "marks in " + file,
        () -> (seen[0] = ide.marks.get(file)) != null && areAwaited.test(seen[0]));
    return seen[0];
  }

  List<JsonElement> notices(String method) {
    return ide.notices.stream()
        .filter(notice -> Json.text(notice, "method").equals(method))
        .map(notice -> Json.at(notice, "params"))
        .toList();
  }

  List<String> messages() {
    return ide.messages.stream().map(RecordingIde.Message::text).toList();
  }

  static String failureOf(CompletableFuture<?> reply) {
    return assertThrows(ExecutionException.class, reply::get).getCause().getMessage();
  }
}
