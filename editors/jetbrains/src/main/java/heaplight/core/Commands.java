package heaplight.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What the user and the panel ask of the daemon. Any thread may call it. */
final class Commands {
  static final String PROFILE_TEST = "heaplight.profileTest";
  static final String PROFILE_ALL = "heaplight.profileAll";
  static final String PICK_TEST = "heaplight.pickTest";
  static final String WATCH = "heaplight.watch";

  private static final Set<String> BUILDING =
      Set.of(PROFILE_TEST, PROFILE_ALL, PICK_TEST, WATCH, "heaplight/listTests");

  private final Ide ide;
  private final Loop loop;
  private final Daemon daemon;
  private final Documents documents;
  private final Runs runs;
  private final Messages messages;

  Commands(Ide ide, Loop loop, Daemon daemon, Documents documents, Runs runs, Messages messages) {
    this.ide = ide;
    this.loop = loop;
    this.daemon = daemon;
    this.documents = documents;
    this.runs = runs;
    this.messages = messages;
  }

  CompletableFuture<JsonElement> call(String method, JsonElement params) {
    var reply = new CompletableFuture<JsonElement>();
    JsonElement given = params == null || params.isJsonNull() ? new JsonObject() : params;
    loop.post(
        reply,
        () -> {
          boolean stopsWatching =
              method.equals(WATCH) && Json.text(given, "is_watched").equals("false");
          if (BUILDING.contains(method) && !stopsWatching && ide.isTrusted()) {
            saveThenSend(method, given, reply);
          } else {
            send(method, given, reply);
          }
        });
    if (method.equals(PROFILE_ALL))
      reply.thenAccept(ranking -> runs.reveal("host/showRanking", ranking));
    return reply;
  }

  /** For a menu or the gutter, where nobody waits for the result. */
  void execute(String command, JsonElement params) {
    messages.tellFailureOf(call(command, params).thenAccept(Commands::requireProfile));
  }

  void runAt(SourceLine place) {
    JsonObject file = Json.of("uri", Uris.of(place.file()));
    messages.tellFailureOf(
        call("heaplight/tests", file)
            .thenCompose(found -> testAt(place.line(), found))
            .thenAccept(
                test -> {
                  if (test.isJsonNull()) return;
                  JsonObject params = file.deepCopy();
                  params.add("name", Json.at(test, "name"));
                  params.add("line", Json.at(test, "line"));
                  execute(PROFILE_TEST, params);
                }));
  }

  /** Shows the run that {@code method} makes. Its source may be a server that never answers. */
  void load(String title, String method, JsonElement params) {
    CompletableFuture<JsonElement> reply = call(method, params);
    Progress progress = ide.showProgress(title, () -> reply.cancel(false));
    messages.tellFailureOf(
        reply
            .whenComplete((run, error) -> progress.close())
            .thenAccept(run -> runs.reveal("host/showRun", Json.of("run", Json.at(run, "run")))));
  }

  private CompletableFuture<JsonElement> testAt(int line, JsonElement found) {
    List<JsonElement> tests = Json.list(found, "tests");
    tests.addAll(Json.list(found, "programs"));
    if (tests.isEmpty())
      throw new UserError("This file has no tests. Open one that has, and try again.");
    // A subtest lies within its test.
    return tests.stream()
        .filter(test -> Json.number(test, "line") <= line && line <= Json.number(test, "end_line"))
        .max(Comparator.comparingInt(test -> Json.number(test, "line")))
        .map(CompletableFuture::completedFuture)
        .orElseGet(() -> messages.choose("Which test is to be profiled?", tests, "name"));
  }

  private static void requireProfile(JsonElement run) {
    if (!Json.has(run, "error")) return;
    throw new UserError(
        (Json.text(run, "error", "cause") + " " + Json.text(run, "error", "next_step")).strip());
  }

  /** The build reads the disk, and any open file may be part of it. */
  private void saveThenSend(
      String method, JsonElement params, CompletableFuture<JsonElement> reply) {
    ide.saveFiles()
        .whenComplete(
            (saved, error) -> {
              if (error == null) {
                loop.post(reply, () -> send(method, params, reply));
              } else {
                reply.completeExceptionally(
                    new UserError(
                        "A file could not be saved, so the run would not match it. Save or revert"
                            + " it, and run again."));
              }
            });
  }

  private void send(String method, JsonElement params, CompletableFuture<JsonElement> reply) {
    documents.flush();
    if (method.startsWith("heaplight.")) {
      daemon.request(
          "workspace/executeCommand",
          Json.of("command", method, "arguments", List.of(params)),
          reply);
    } else if (method.startsWith("heaplight/")) {
      daemon.request(method, params, reply);
    } else {
      throw new UserError(method + " is not one of Heaplight's requests. See docs/protocol.md.");
    }
  }
}
