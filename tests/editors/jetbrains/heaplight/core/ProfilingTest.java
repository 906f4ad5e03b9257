package heaplight.core;

import static heaplight.core.Eventually.eventually;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiles a copy of examples/orders with the real daemon. All tests share its build. */
class ProfilingTest extends SessionFixture {
  private static final String WAITING_TEST =
      """
      #include <unistd.h>
      TEST(Till, Waits) {
        dprintf(1, "\\033[31mThe till is open\\033[0m\\n");
        if (getenv("TILL_IS_CLOSED") == nullptr) pause();
      }
      """;

  @TempDir private static Path folder;
  private static Path root;
  private static Path tests;
  private static Path parser;
  private static String parserText;

  @Override
  Path root() {
    return root;
  }

  @BeforeAll
  static void copyProject() throws IOException {
    Path example = Path.of("examples/orders");
    root = folder.resolve("café orders+1");
    try (Stream<Path> paths = Files.walk(example)) {
      for (Path path :
          paths.map(example::relativize).filter(path -> !path.startsWith("build")).toList()) {
        Files.copy(example.resolve(path), root.resolve(path));
      }
    }
    tests = root.resolve("tests/report_test.cpp");
    parser = root.resolve("src/order_log.cpp");
    parserText = Files.readString(parser);
    Files.writeString(tests, Files.readString(tests) + WAITING_TEST);
    Files.writeString(
        root.resolve("heaplight.toml"),
        "[[budget]]\nname = \"OrderReport.SummarizesADay\"\nbytes = \"1 kB\"\n");
  }

  @BeforeEach
  void openFiles() throws IOException {
    ide.environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    if (!Files.readString(parser).equals(parserText)) Files.writeString(parser, parserText);
    session.fileOpened(tests, 1, Files.readString(tests));
    session.fileOpened(parser, 1, parserText);
  }

  @Test
  void showsCostsLeaksAndBudgetsAfterAClickOnTheIcon() throws Exception {
    click("SummarizesADay", "Run with Memory Profiler");
    assertEquals("passed", Json.text(endedRun(1), "result"));
    assertEquals(1, ide.timesSaved.get());
    assertEquals(1, ide.timesPanelShown.get());
    assertEquals(0, ide.timesConsoleShown.get());

    // Each of 5,000 orders is copied, and the copy of every tenth is lost.
    int copy = lineOf(parser, "strdup");
    FileMarks marks =
        marksOf(parser, shown -> !shown.hints().isEmpty() && !shown.problems().isEmpty());
    String hint =
        marks.hints().stream().filter(shown -> shown.line() == copy).findAny().orElseThrow().text();
    assertTrue(hint.contains(" · 5,000 objects"), hint);
    FileMarks.Problem leak = marks.problems().get(0);
    assertEquals(
        List.of(copy, 2, Severity.WARNING),
        List.of(leak.line(), leak.startColumn(), leak.severity()));
    assertTrue(
        leak.tooltipHtml().matches(".*\\b500 .*<br>report_test.cpp:\\d+: .*"), leak.tooltipHtml());
    String hover = session.hoverHtml(new SourceLine(parser, copy + 1)).get();
    assertTrue(
        hover.matches(".*OrderReport.SummarizesADay.*<br>.*Lost: .* in 500 objects.*"), hover);
    assertEquals("", session.hoverHtml(new SourceLine(parser, 1)).get());

    FileMarks.Problem budget =
        marksOf(tests, shown -> !shown.problems().isEmpty()).problems().get(0);
    assertEquals(lineOf(tests, "SummarizesADay"), budget.line());
    assertTrue(budget.tooltipHtml().contains("<br>heaplight.toml:3: "), budget.tooltipHtml());
    assertTrue(gutterOf("SummarizesADay", "Pin as baseline").tooltipHtml().contains(" MB"));
    click("SummarizesADay", "Pin as baseline");
    click("SummarizesADay", "Unpin baseline");

    session.fileChanged(parser, 2, "\n" + parserText);
    marksOf(parser, shown -> shown.version() == 2 && shown.problems().get(0).line() == copy + 1);
    session.clearMarks();
    marksOf(parser, shown -> shown.hints().isEmpty() && shown.problems().isEmpty());
    assertEquals(List.of(), messages());
  }

  @Test
  void runsAgainOnSaveAndOpensNothing() throws Exception {
    click("SummarizesADay", "Re-run on save: off");
    endedRun(1);
    assertTrue(gutterOf("SummarizesADay", "Re-run on save: on").isWatched());
    marksOf(parser, marks -> marks.problems().size() == 1);
    int timesPanelShown = ide.timesPanelShown.get();

    saveParser(2, "#include <no_such_header>\n" + parserText);
    assertEquals("error", Json.text(endedRun(2), "state"));
    marksOf(
        parser,
        marks ->
            marks.problems().stream().anyMatch(problem -> problem.severity() == Severity.ERROR));

    saveParser(
        3, parserText.replace("return std::nullopt;", "std::free(copy);\nreturn std::nullopt;"));
    assertTrue(Json.isTrue(endedRun(3), "is_rerun"));
    marksOf(parser, marks -> marks.version() == 3 && marks.problems().isEmpty());
    assertEquals(timesPanelShown, ide.timesPanelShown.get());
    assertEquals(0, ide.timesConsoleShown.get());
    assertFalse(notices("heaplight/watchedChanged").isEmpty());

    session.stopWatching();
    assertFalse(gutterOf("SummarizesADay", "Re-run on save: off").isWatched());
  }

  @Test
  void opensTheConsoleOnACompileErrorAndRunsAgain() throws Exception {
    saveParser(2, "#include <no_such_header>\n" + parserText);
    session.runAt(new SourceLine(tests, lineOf(tests, "ReadsQuantities") + 2));
    eventually("a message", () -> !ide.messages.isEmpty());
    assertEquals(1, ide.timesConsoleShown.get());
    assertTrue(ide.console.toString().contains("no_such_header"), ide.console.toString());

    saveParser(3, parserText);
    session.runAgain();
    JsonElement run = endedRun(2);
    assertEquals(
        "OrderLog.ReadsQuantities passed",
        Json.text(run, "title") + " " + Json.text(run, "result"));
    assertFalse(ide.console.toString().contains("no_such_header"));
  }

  @Test
  void asksWhichTestToProfile() throws Exception {
    session.runAt(new SourceLine(tests, 1));
    answer(1, "OrderLog.MayBeEmpty");
    assertEquals("OrderLog.MayBeEmpty", Json.text(endedRun(1), "title"));

    session.pickTest(tests);
    answer(2, "Amounts/Money.HasTwoDecimals/1");
    assertEquals("Amounts/Money.HasTwoDecimals/1", Json.text(endedRun(2), "title"));
  }

  @Test
  void ranksTheTestsOfAFolder() throws Exception {
    ide.environment.put("TILL_IS_CLOSED", "1");
    session.restart();
    session.profileAll(tests.getParent());
    eventually("the ranking", () -> !notices("host/showRanking").isEmpty());
    JsonElement largest = Json.list(notices("host/showRanking").get(0), "rows").get(0);
    assertEquals("OrderReport.SummarizesADay", Json.text(largest, "name"));
    assertEquals(1, ide.timesPanelShown.get());
  }

  @ParameterizedTest
  @ValueSource(strings = {"progress", "future", "menu"})
  void stopsARun(String way) throws Exception {
    CompletableFuture<JsonElement> reply = startWaitingTest();
    switch (way) {
      case "progress" -> ide.openWork.get(0).cancel().run();
      case "future" -> reply.cancel(false);
      default -> session.stopRuns();
    }
    assertEquals("stopped", Json.text(endedRun(1), "result"));
    assertEquals(List.of(), ide.openWork);
    assertFalse(session.isRunning());
  }

  @Test
  void recoversFromACrashDuringARun() throws Exception {
    session.fileChanged(tests, 2, "\n" + Files.readString(tests));
    CompletableFuture<JsonElement> reply = startWaitingTest();
    List<ProcessHandle> children = daemons().get(0).descendants().toList();
    daemons().get(0).destroyForcibly();
    assertEquals("The Heaplight daemon ended before it replied. Try again.", failureOf(reply));
    eventually("a new daemon", () -> notices("host/reconnected").size() == 1);
    eventually(
        "the test to end",
        () -> children.stream().allMatch(child -> child.info().command().isEmpty()));
    assertEquals(List.of(), ide.openWork);
    assertFalse(session.isRunning());

    // Only the unsaved text has the test there.
    assertEquals(lineOf(tests, "MayBeEmpty") + 1, gutterOf("MayBeEmpty", "Run with").line());
    click("MayBeEmpty", "Run with");
    assertEquals("passed", Json.text(endedRun(1), "result"));
  }

  @Test
  void closesDuringARun() throws Exception {
    CompletableFuture<JsonElement> reply = startWaitingTest();
    assertTrue(daemons().get(0).descendants().findAny().isPresent());
    closeSession();
    assertEquals(Loop.closed().getMessage(), failureOf(reply));
    assertEquals(List.of(), ide.openWork);
    assertEquals(List.of(), messages());
  }

  private CompletableFuture<JsonElement> startWaitingTest() throws InterruptedException {
    var reply =
        session.call(Commands.PROFILE_TEST, Json.of("uri", Uris.of(tests), "name", "Till.Waits"));
    eventually(
        "the test's output",
        () -> reply.isDone() || ide.console.toString().contains("The till is open\n"));
    assertFalse(reply.isDone(), ide.console.toString());
    assertFalse(ide.console.toString().contains("[31m"));
    assertTrue(session.isRunning());
    eventually("its progress", () -> ide.openWork.size() == 1);
    return reply;
  }

  private void saveParser(long version, String text) throws IOException {
    session.fileChanged(parser, version, text);
    Files.writeString(parser, text);
    session.fileSaved(parser);
  }

  /** The icon of a test, once its menu has an item that starts so. */
  private FileMarks.Gutter gutterOf(String test, String item) throws InterruptedException {
    Predicate<FileMarks.Gutter> isAwaited =
        gutter ->
            gutter.tooltipHtml().contains(test)
                && gutter.actions().stream().anyMatch(action -> action.title().startsWith(item));
    FileMarks shown = marksOf(tests, marks -> marks.gutters().stream().anyMatch(isAwaited));
    return shown.gutters().stream().filter(isAwaited).findAny().orElseThrow();
  }

  private void click(String test, String item) throws InterruptedException {
    gutterOf(test, item).actions().stream()
        .filter(action -> action.title().startsWith(item))
        .forEach(action -> action.work().run());
  }

  private void answer(int number, String choice) throws InterruptedException {
    eventually("a question", () -> ide.questions.size() == number);
    RecordingIde.Question question = ide.questions.get(number - 1);
    assertTrue(question.answers().contains(choice), question.answers().toString());
    question.reply().complete(OptionalInt.of(question.answers().indexOf(choice)));
  }

  /** Counts from 1. */
  private JsonElement endedRun(int number) throws InterruptedException {
    eventually("run " + number + " to end", () -> endedRuns().size() >= number);
    settle();
    return endedRuns().get(number - 1);
  }

  private List<JsonElement> endedRuns() {
    var seen = new HashSet<String>();
    return notices("heaplight/runUpdated").stream()
        .filter(run -> !Set.of("preparing", "running").contains(Json.text(run, "state")))
        .filter(run -> seen.add(Json.text(run, "run")))
        .toList();
  }

  /** Counts from 0. */
  private static int lineOf(Path file, String code) throws IOException {
    return (int) Files.readAllLines(file).stream().takeWhile(line -> !line.contains(code)).count();
  }
}
