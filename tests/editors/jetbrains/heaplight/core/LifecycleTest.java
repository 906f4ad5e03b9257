package heaplight.core;

import static heaplight.core.Eventually.eventually;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the real daemon starts and ends, and what it is told of open files. Nothing is built. */
class LifecycleTest extends SessionFixture {
  private static final String ONE_TEST = "#include <gtest/gtest.h>\nTEST(Cart, Fills) {}\n";

  @TempDir private Path root;

  @Override
  Path root() {
    return root;
  }

  @Test
  void startsOnlyWhenAFileIsOpened() throws Exception {
    settle();
    assertEquals(List.of(), daemons());
    assertEquals(List.of(1), gutterLines(openTest()));
    assertEquals(1, daemons().size());
    assertEquals(List.of(), ide.notices);
  }

  @Test
  void startsNothingUntilTheProjectIsTrusted() throws Exception {
    ide.isTrusted = false;
    session.fileOpened(file(), 1, ONE_TEST);
    session.fileSaved(file());
    session.restart();
    assertEquals(
        "Heaplight builds and runs code. Trust this project to allow that here.",
        failureOf(session.call(Commands.PROFILE_TEST, Json.of("uri", Uris.of(file())))));
    assertEquals(List.of(), daemons());
    assertEquals(List.of(), messages());

    ide.isTrusted = true;
    session.restart();
    assertEquals(List.of(1), gutterLines(marksOf(file(), marks -> true)));
  }

  @Test
  void movesTheIconWithUnsavedEdits() throws Exception {
    openTest();
    for (int lines = 1; lines <= 50; lines++)
      session.fileChanged(file(), 1 + lines, "\n".repeat(lines) + ONE_TEST);
    FileMarks latest =
        marksOf(
            file(),
            marks -> {
              assertEquals(List.of((int) marks.version()), gutterLines(marks));
              return marks.version() == 51;
            });
    assertEquals(
        "<b>Cart.Fills</b><br>Run with Memory Profiler", latest.gutters().get(0).tooltipHtml());
  }

  @Test
  void sendsAnEditBeforeARequest() throws Exception {
    openTest();
    session.fileChanged(file(), 2, ONE_TEST + "TEST(Cart, Empties) {}\n");
    assertEquals(List.of("Cart.Fills", "Cart.Empties"), testNames());
  }

  @Test
  void leavesAClosedOrHugeFileToTheDisk() throws Exception {
    Files.writeString(file(), ONE_TEST.replace("Fills", "IsSaved"));
    openTest();
    session.fileChanged(file(), 2, ONE_TEST + " ".repeat(Documents.MOST_SHARED_CHARACTERS));
    assertEquals(List.of("Cart.IsSaved"), testNames());
    assertEquals(List.of(), marksOf(file(), marks -> marks.version() == 2).gutters());
    session.fileChanged(file(), 3, ONE_TEST);
    assertEquals(List.of("Cart.Fills"), testNames());
    session.fileClosed(file());
    assertEquals(List.of("Cart.IsSaved"), testNames());
  }

  @Test
  void marksAWrongSetting() throws Exception {
    Path settings = Files.writeString(root.resolve("heaplight.toml"), "[check]\n\"<b>\" = 1\n");
    session.fileOpened(settings, 1, Files.readString(settings));
    FileMarks.Problem problem =
        marksOf(settings, marks -> !marks.problems().isEmpty()).problems().get(0);
    assertEquals(1, problem.line());
    assertEquals(Severity.ERROR, problem.severity());
    assertTrue(problem.tooltipHtml().contains("&lt;b&gt;"), problem.tooltipHtml());
  }

  @Test
  void givesUpAfterManyCrashesUntilItIsRestarted() throws Exception {
    openTest();
    for (int crashes = 1; crashes <= RestartPolicy.MOST_RESTARTS; crashes++) {
      daemons().forEach(ProcessHandle::destroyForcibly);
      int expected = crashes;
      eventually("a new daemon", () -> notices("host/reconnected").size() == expected);
      assertEquals(List.of("Cart.Fills"), testNames());
    }
    daemons().forEach(ProcessHandle::destroyForcibly);
    eventually("a message", () -> !ide.messages.isEmpty() && daemons().isEmpty());
    session.fileSaved(file());
    settle();
    assertEquals(List.of(), daemons());
    assertEquals(
        List.of("The Heaplight daemon keeps crashing. See its console, then restart it."),
        messages());
    assertEquals(List.of(), ide.marks.get(file()).gutters());

    ide.messages.get(0).actions().get(0).work().run();
    marksOf(file(), marks -> marks.gutters().size() == 1);
  }

  @Test
  void saysOnceThatTheProgramIsMissing() throws Exception {
    ide.binaryPath = "tools/heaplight";
    for (String name : List.of("a.cpp", "b.cpp", "c.cpp"))
      session.fileOpened(root.resolve(name), 1, "");
    settle();
    assertEquals(1, ide.messages.size());
    assertTrue(messages().get(0).startsWith("tools/heaplight was not found."), messages().get(0));

    // A command tries again, and so has its own answer.
    session.clearMarks();
    eventually("a second message", () -> ide.messages.size() == 2);
    ide.binaryPath = RecordingIde.BINARY.toString();
    assertEquals(List.of(), Json.list(session.call("heaplight/runs", null).get(), "runs"));
    assertEquals(2, ide.messages.size());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exit 1",
        "sleep 600 & echo usage; wait",
        "printf 'Content-Length: 1\\r\\n\\r\\n{'; exec sleep 600"
      })
  void saysOnceThatItIsAnotherProgram(String script) throws Exception {
    useScript("echo 'no such command' >&2; " + script);
    session.fileOpened(file(), 1, ONE_TEST);
    eventually("a message", () -> !ide.messages.isEmpty() && daemons().isEmpty());
    session.fileOpened(root.resolve("other.cpp"), 1, "");
    settle();
    assertEquals(1, ide.messages.size());
    assertTrue(
        messages().get(0).startsWith(ide.binaryPath + " did not start as Heaplight's daemon."));
    eventually("its log", () -> ide.console.toString().equals("no such command\n"));
  }

  @Test
  void readsMoreOfTheLogThanAPipeHolds() throws Exception {
    ide.environment.put("REAL_DAEMON", ide.binaryPath);
    useScript("seq 100000 >&2; exec \"$REAL_DAEMON\" \"$@\"");
    openTest();
    eventually("the whole log", () -> ide.console.toString().endsWith("\n100000\n"));
  }

  @Test
  void neitherWaitsForNorLeavesADaemonThatDoesNotRead() throws Exception {
    openTest();
    String pid = Long.toString(daemons().get(0).pid());
    assertEquals(0, new ProcessBuilder("sh", "-c", "kill -STOP $0", pid).start().waitFor());
    session.fileOpened(root.resolve("long.cpp"), 1, " ".repeat(1_000_000));
    CompletableFuture<JsonElement> reply = session.call("heaplight/runs", null);
    session.close();
    assertEquals(Loop.closed().getMessage(), failureOf(reply));
    assertEquals(Loop.closed().getMessage(), failureOf(session.call("heaplight/runs", null)));
  }

  @Test
  void buildsNothingIfAFileCannotBeSaved() {
    ide.saving = CompletableFuture.failedFuture(new IOException("read-only"));
    String failure =
        failureOf(session.call(Commands.PROFILE_TEST, Json.of("uri", Uris.of(file()))));
    assertTrue(failure.startsWith("A file could not be saved"), failure);
    assertEquals(List.of(), daemons());
  }

  @Test
  void passesOnOnlyHeaplightsOwnMethods() {
    assertTrue(failureOf(session.call("shutdown", null)).startsWith("shutdown is not one of"));
    assertTrue(
        failureOf(session.call("heaplight/summary", Json.of("run", 3))).contains("params.run"));
  }

  @Test
  void opensAStoredProfile() throws Exception {
    session.openProfile(root.resolve("absent.folded").toString());
    eventually("a message", () -> !ide.messages.isEmpty());
    assertTrue(messages().get(0).contains("absent.folded"), messages().get(0));

    session.openProfile(
        Files.writeString(root.resolve("heap.folded"), "main;fill 64\n").toString());
    eventually("the run", () -> !notices("host/showRun").isEmpty());
    JsonElement summary = session.call("heaplight/summary", notices("host/showRun").get(0)).get();
    assertEquals(64, Json.number(Json.list(summary, "totals").get(0), "total"));
    assertEquals(1, ide.timesPanelShown.get());
    assertEquals(List.of(), ide.openWork);
  }

  private Path file() {
    return root.resolve("cart_test.cpp");
  }

  private FileMarks openTest() throws InterruptedException {
    session.fileOpened(file(), 1, ONE_TEST);
    return marksOf(file(), marks -> true);
  }

  private List<String> testNames() throws Exception {
    JsonElement found = session.call("heaplight/tests", Json.of("uri", Uris.of(file()))).get();
    return Json.list(found, "tests").stream().map(test -> Json.text(test, "name")).toList();
  }

  private void useScript(String commands) throws IOException {
    Path script = Files.writeString(root.resolve("program"), "#!/bin/sh\n" + commands + "\n");
    assertTrue(script.toFile().setExecutable(true));
    ide.binaryPath = script.toString();
  }

  private static List<Integer> gutterLines(FileMarks marks) {
    return marks.gutters().stream().map(FileMarks.Gutter::line).toList();
  }
}
