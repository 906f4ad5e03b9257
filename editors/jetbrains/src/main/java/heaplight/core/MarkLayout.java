package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Which marks go on which line, given the daemon's lenses, hints and diagnostics. */
final class MarkLayout {
  private static final int MOST_RELATED_LINES = 20;

  private MarkLayout() {}

  /** A line's lenses become one icon. {@code execute} takes a command and its parameters. */
  static List<FileMarks.Gutter> gutters(
      List<JsonElement> lenses, BiConsumer<String, JsonElement> execute) {
    var gutters = new ArrayList<FileMarks.Gutter>();
    byLine(lenses, lens -> Json.number(lens, "range", "start", "line"))
        .forEach((line, group) -> gutters.add(gutter(line, group, execute)));
    return gutters;
  }

  static List<FileMarks.Hint> hints(List<JsonElement> hints) {
    var merged = new ArrayList<FileMarks.Hint>();
    byLine(hints, hint -> Json.number(hint, "position", "line"))
        .forEach(
            (line, group) -> {
              List<String> labels = group.stream().map(hint -> Json.text(hint, "label")).toList();
              merged.add(new FileMarks.Hint(line, String.join("; ", labels)));
            });
    return merged;
  }

  static List<FileMarks.Problem> problems(List<JsonElement> diagnostics) {
    return diagnostics.stream().map(MarkLayout::problem).toList();
  }

  private static Map<Integer, List<JsonElement>> byLine(
      List<JsonElement> marks, Function<JsonElement, Integer> lineOf) {
    return marks.stream().collect(Collectors.groupingBy(lineOf, TreeMap::new, Collectors.toList()));
  }

  private static FileMarks.Gutter gutter(
      int line, List<JsonElement> lenses, BiConsumer<String, JsonElement> execute) {
    boolean hasManyTests =
        lenses.stream().filter(lens -> commandOf(lens).equals(Commands.PROFILE_TEST)).count() > 1;
    var actions = new ArrayList<Action>();
    var tooltips = new ArrayList<String>();
    boolean isWatched = false;
    String test = "";
    for (JsonElement lens : lenses) {
      String command = commandOf(lens);
      String title = Json.text(lens, "command", "title");
      JsonElement params =
          Json.list(lens, "command", "arguments").stream().findFirst().orElseGet(JsonObject::new);
      // Each test's lenses begin with this one.
      if (command.equals(Commands.PROFILE_TEST)) {
        test = Json.text(params, "name");
        tooltips.add("<b>" + Html.of(test) + "</b><br>" + Html.of(title));
      } else if (command.equals(Commands.WATCH) && title.endsWith(": on")) {
        isWatched = true;
        tooltips.add(Html.of(title));
      }
      actions.add(
          new Action(
              hasManyTests ? title + " (" + test + ")" : title,
              () -> execute.accept(command, params)));
    }
    return new FileMarks.Gutter(
        line, isWatched, String.join("<br>", tooltips), List.copyOf(actions));
  }

  private static String commandOf(JsonElement lens) {
    return Json.text(lens, "command", "command");
  }

  private static FileMarks.Problem problem(JsonElement diagnostic) {
    var tooltip = new StringBuilder(Html.of(Json.text(diagnostic, "message")));
    List<JsonElement> related = Json.list(diagnostic, "relatedInformation");
    related.stream()
        .limit(MOST_RELATED_LINES)
        .forEach(place -> tooltip.append("<br>").append(Html.of(describe(place))));
    if (related.size() > MOST_RELATED_LINES) {
      tooltip.append("<br>and ").append(related.size() - MOST_RELATED_LINES).append(" more");
    }
    JsonElement range = Json.at(diagnostic, "range");
    return new FileMarks.Problem(
        Json.number(range, "start", "line"),
        Json.number(range, "start", "character"),
        Json.number(range, "end", "character"),
        Messages.severityOf(Json.number(diagnostic, "severity")),
        tooltip.toString());
  }

  private static String describe(JsonElement related) {
    Path file = Uris.toPath(Json.text(related, "location", "uri"));
    int line = Json.number(related, "location", "range", "start", "line") + 1;
    return file.getFileName() + ":" + line + ": " + Json.text(related, "message");
  }
}
