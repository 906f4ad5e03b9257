package heaplight.panel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import heaplight.core.RecordingIde;
import heaplight.core.Session;
import heaplight.core.SourceLine;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The plugin's plain part, as a process for piped_ide.ts. It reads what the user does in the IDE,
 * and writes what the IDE is asked to show, each as a line of JSON.
 */
public final class PipedIde extends RecordingIde implements PanelHost {
  private static final Gson GSON = new Gson();

  private record Command(String kind, String file, int line, Theme theme) {}

  private final Session session;
  private final PanelServer server;

  private PipedIde(Path project) throws IOException {
    server = new PanelServer(this, RecordingHost.THEME);
    session = new Session(this, project);
  }

  public static void main(String[] arguments) throws IOException {
    var ide = new PipedIde(Path.of(arguments[0]));
    report("address", ide.server.address().toString());
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    input.lines().forEach(line -> ide.obey(GSON.fromJson(line, Command.class)));
    ide.server.close();
    ide.session.close();
  }

  private void obey(Command command) {
    switch (command.kind()) {
      case "runAt" -> session.runAt(place(command));
      case "showInFlameGraph" -> session.showInFlameGraph(place(command));
      case "setTheme" -> server.setTheme(command.theme());
      case "cancelWork" -> openWork.forEach(work -> work.cancel().run());
      case "killDaemon" ->
          ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
      default -> throw new IllegalArgumentException(command.kind());
    }
  }

  @Override
  public void notifyPanel(JsonObject notice) {
    server.notifyPages(notice);
    report("notice", notice);
  }

  @Override
  public CompletableFuture<JsonElement> call(String method, JsonElement params) {
    return session.call(method, params);
  }

  @Override
  public void openSource(SourceLine source, boolean takesFocus) {
    report("opened", describe(source) + (takesFocus ? " focus" : " reveal"));
  }

  @Override
  public void highlightLines(List<SourceLine> lines) {
    report("highlighted", lines.stream().map(PipedIde::describe).toList());
  }

  private static SourceLine place(Command command) {
    return new SourceLine(Path.of(command.file()), command.line());
  }

  private static String describe(SourceLine source) {
    return source.file() + ":" + source.line();
  }

  private static void report(String what, Object value) {
    System.out.println(GSON.toJson(Map.of(what, value)));
  }
}
