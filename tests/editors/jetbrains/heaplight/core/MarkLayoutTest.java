package heaplight.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarkLayoutTest {
  @Test
  void givesTwoTestsOnALineOneIconThatNamesEach() {
    var executed = new ArrayList<String>();
    List<FileMarks.Gutter> gutters =
        MarkLayout.gutters(
            List.of(
                lens("Run", Commands.PROFILE_TEST, "<img>"),
                lens("Run", Commands.PROFILE_TEST, "B"),
                lens("Re-run on save: on", Commands.WATCH, "B")),
            (command, params) -> executed.add(command + " " + Json.text(params, "name")));
    assertEquals(1, gutters.size());
    FileMarks.Gutter gutter = gutters.get(0);
    assertTrue(gutter.isWatched());
    assertEquals(
        "<b>&lt;img&gt;</b><br>Run<br><b>B</b><br>Run<br>Re-run on save: on", gutter.tooltipHtml());
    assertEquals(
        List.of("Run (<img>)", "Run (B)", "Re-run on save: on (B)"),
        gutter.actions().stream().map(Action::title).toList());
    gutter.actions().get(2).work().run();
    assertEquals(List.of("heaplight.watch B"), executed);
  }

  @Test
  void keepsAProblemsNamesAsText() {
    JsonObject range =
        Json.of(
            "start", Json.of("line", 4, "character", 2), "end", Json.of("line", 4, "character", 9));
    JsonObject place = Json.of("uri", "file:///src/caf%C3%A9%20%3Ci%3E+.cpp", "range", range);
    List<JsonObject> related = List.of(Json.of("location", place, "message", "fill<T&>"));
    JsonElement diagnostic =
        Json.of(
            "range", range, "severity", 2, "message", "\"a\"\n'b'", "relatedInformation", related);
    String tooltip = "&quot;a&quot;<br>&#39;b&#39;<br>café &lt;i&gt;+.cpp:5: fill&lt;T&amp;&gt;";
    assertEquals(
        List.of(new FileMarks.Problem(4, 2, 9, Severity.WARNING, tooltip)),
        MarkLayout.problems(List.of(diagnostic)));
  }

  private static JsonElement lens(String title, String command, String test) {
    JsonObject call =
        Json.of("title", title, "command", command, "arguments", List.of(Json.of("name", test)));
    return Json.of("range", Json.of("start", Json.of("line", 7)), "command", call);
  }
}
