package heaplight.ide;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.intellij.ide.trustedProjects.TrustedProjects;
import com.intellij.ide.trustedProjects.TrustedProjectsListener;
import com.intellij.openapi.Disposable;
import com.intellij.openapi.application.ApplicationManager;
import com.intellij.openapi.project.Project;
import com.intellij.util.EnvironmentUtil;
import heaplight.core.Action;
import heaplight.core.FileMarks;
import heaplight.core.Ide;
import heaplight.core.Progress;
import heaplight.core.Session;
import heaplight.core.Severity;
import heaplight.core.SourceLine;
import heaplight.panel.PanelHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** A project's service. It owns the session, and passes what that asks to the part that does it. */
public final class Profiler implements Ide, PanelHost, Disposable {
  private final Project project;
  private final Threads threads = new Threads();
  private final Session session;
  private final OpenFiles files;
  private final Saves saves;
  private final Sources sources;
  private final Prompts prompts;
  private final Panel panel;
  private final Tabs tabs;

  /** Called by the platform, on any thread. */
  public Profiler(Project project) {
    this.project = project;
    Path root = Path.of(project.getBasePath());
    session = new Session(this, root);
    files = new OpenFiles(project, session, threads);
    saves = new Saves(session, files, threads);
    sources = new Sources(project, root, files, threads);
    prompts = new Prompts(project);
    panel = new Panel(this, this, threads);
    tabs = new Tabs(project, panel, this);
  }

  /** The welcome screen and a lone file's window have projects with no folder. */
  static boolean suits(Project project) {
    return project != null && project.getBasePath() != null;
  }

  static Profiler of(Project project) {
    return project.getService(Profiler.class);
  }

  void start() {
    threads.onUi(
        () -> {
          var bus = ApplicationManager.getApplication().getMessageBus().connect(this);
          bus.subscribe(TrustedProjectsListener.TOPIC, new TrustListener());
          panel.followTheme(bus);
          saves.follow(bus);
          files.follow(this);
        });
  }

  Session session() {
    return session;
  }

  Panel panel() {
    return panel;
  }

  Tabs tabs() {
    return tabs;
  }

  @Override
  public boolean isTrusted() {
    return !threads.hasEnded() && TrustedProjects.isProjectTrusted(project);
  }

  @Override
  public String binaryPath() {
    return SettingsPage.binaryPath();
  }

  @Override
  public Map<String, String> environment() {
    return EnvironmentUtil.getEnvironmentMap();
  }

  @Override
  public CompletableFuture<Void> saveFiles() {
    return saves.saveAll();
  }

  @Override
  public void showMarks(Path file, FileMarks marks) {
    threads.onUi(() -> files.showMarks(file, marks));
  }

  @Override
  public void showPanel() {
    threads.onUi(tabs::showPanel);
  }

  @Override
  public void notifyPanel(JsonObject notice) {
    panel.notifyPages(notice);
  }

  @Override
  public void print(String text) {
    threads.onUi(() -> tabs.print(text));
  }

  @Override
  public void clearConsole() {
    threads.onUi(tabs::clearConsole);
  }

  @Override
  public void showConsole() {
    threads.onUi(tabs::showConsole);
  }

  @Override
  public void tell(Severity severity, String message, List<Action> actions) {
    threads.onUi(() -> prompts.tell(severity, message, actions));
  }

  @Override
  public CompletableFuture<OptionalInt> ask(String question, List<String> answers) {
    var answer = new CompletableFuture<OptionalInt>();
    threads.onUi(() -> prompts.ask(question, answers, answer));
    return answer;
  }

  @Override
  public Progress showProgress(String title, Runnable cancel) {
    var progress = new ProgressBar(project, title, cancel, threads);
    threads.onUi(progress::queue);
    return progress;
  }

  @Override
  public CompletableFuture<JsonElement> call(String method, JsonElement params) {
    return session.call(method, params);
  }

  @Override
  public void openSource(SourceLine source, boolean takesFocus) {
    sources.open(source, takesFocus, this);
  }

  @Override
  public void highlightLines(List<SourceLine> lines) {
    sources.highlight(lines);
  }

  /** The plugin may be unloaded while the project stays, so nothing of it may be left on screen. */
  @Override
  public void dispose() {
    threads.end(panel::close);
    session.close();
    files.eraseMarks();
    prompts.dismiss();
  }

  private final class TrustListener implements TrustedProjectsListener {
    @Override
    public void onProjectTrusted(Project changed) {
      restartIfOurs(changed);
    }

    @Override
    public void onProjectUntrusted(Project changed) {
      restartIfOurs(changed);
    }

    private void restartIfOurs(Project changed) {
      if (project.equals(changed)) {
        session.restart();
      }
    }
  }
}
