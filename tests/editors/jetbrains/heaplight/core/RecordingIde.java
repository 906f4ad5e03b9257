package heaplight.core;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps what a session shows, for a test to look at. Override a method to hear of it at once. */
public class RecordingIde implements Ide {
  /** The daemon under test. Tests run from the repository's root. */
  public static final Path BINARY =
      Path.of(System.getenv().getOrDefault("HEAPLIGHT_BINARY", "build/bin/heaplight"))
          .toAbsolutePath();

  public record Message(Severity severity, String text, List<Action> actions) {}

  public record Question(String text, List<String> answers, CompletableFuture<OptionalInt> reply) {}

  public record Work(String title, Runnable cancel, List<String> activities) {}

  public volatile boolean isTrusted = true;
  public volatile String binaryPath = BINARY.toString();
  public volatile CompletableFuture<Void> saving = CompletableFuture.completedFuture(null);

  public final Map<String, String> environment = new ConcurrentHashMap<>(System.getenv());
  public final Map<Path, FileMarks> marks = new ConcurrentHashMap<>();
  public final List<JsonObject> notices = new CopyOnWriteArrayList<>();
  public final List<Message> messages = new CopyOnWriteArrayList<>();
  public final List<Question> questions = new CopyOnWriteArrayList<>();
  public final List<Work> openWork = new CopyOnWriteArrayList<>();
  public final StringBuffer console = new StringBuffer();
  public final AtomicInteger timesSaved = new AtomicInteger();
  public final AtomicInteger timesPanelShown = new AtomicInteger();
  public final AtomicInteger timesConsoleShown = new AtomicInteger();

  @Override
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public boolean isTrusted() {
    return isTrusted;
  }

  @Override
  public String binaryPath() {
    return binaryPath;
  }

  @Override
  public CompletableFuture<Void> saveFiles() {
    timesSaved.incrementAndGet();
    return saving;
  }

  @Override
  public void showMarks(Path file, FileMarks shown) {
    marks.put(file, shown);
  }

  @Override
  public void showPanel() {
    timesPanelShown.incrementAndGet();
  }

  @Override
  public void notifyPanel(JsonObject notice) {
    notices.add(notice);
  }

  @Override
  public void print(String text) {
    console.append(text);
  }

  @Override
  public void clearConsole() {
    console.setLength(0);
  }

  @Override
  public void showConsole() {
    timesConsoleShown.incrementAndGet();
  }

  @Override
  public void tell(Severity severity, String message, List<Action> actions) {
    messages.add(new Message(severity, message, actions));
  }

  @Override
  public CompletableFuture<OptionalInt> ask(String question, List<String> answers) {
    var reply = new CompletableFuture<OptionalInt>();
    questions.add(new Question(question, answers, reply));
    return reply;
  }

  @Override
  public Progress showProgress(String title, Runnable cancel) {
    var work = new Work(title, cancel, new CopyOnWriteArrayList<>());
    openWork.add(work);
    return new Progress() {
      @Override
      public void report(String activity) {
        work.activities().add(activity);
      }

      @Override
      public void close() {
        openWork.remove(work);
      }
    };
  }
}
