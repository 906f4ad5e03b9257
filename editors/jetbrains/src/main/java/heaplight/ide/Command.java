package heaplight.ide;

import com.intellij.openapi.actionSystem.ActionUpdateThread;
import com.intellij.openapi.actionSystem.AnAction;
import com.intellij.openapi.actionSystem.AnActionEvent;
import com.intellij.openapi.actionSystem.CommonDataKeys;
import com.intellij.openapi.editor.Editor;
import com.intellij.openapi.fileChooser.FileChooser;
import com.intellij.openapi.fileChooser.FileChooserDescriptorFactory;
import com.intellij.openapi.project.DumbAware;
import com.intellij.openapi.ui.Messages;
import heaplight.core.Session;
import heaplight.core.SourceLine;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A menu item. plugin.xml gives each its title and its places. */
public abstract class Command extends AnAction implements DumbAware {
  @Override
  public final ActionUpdateThread getActionUpdateThread() {
    return ActionUpdateThread.BGT;
  }

  @Override
  public final void update(AnActionEvent event) {
    event.getPresentation().setEnabled(Profiler.suits(event.getProject()) && isEnabled(event));
  }

  @Override
  public final void actionPerformed(AnActionEvent event) {
    if (Profiler.suits(event.getProject()) && isEnabled(event)) {
      perform(profiler(event).session(), event);
    }
  }

  boolean isEnabled(AnActionEvent event) {
    return true;
  }

  abstract void perform(Session session, AnActionEvent event);

  private static Profiler profiler(AnActionEvent event) {
    return Profiler.of(event.getProject());
  }

  private static Path selectedFile(AnActionEvent event) {
    return OpenFiles.pathOf(event.getData(CommonDataKeys.VIRTUAL_FILE));
  }

  private static void askForUrl(AnActionEvent event, String question, Consumer<String> use) {
    String url = Messages.showInputDialog(event.getProject(), question, "Heaplight", null);
    if (url != null && !url.isBlank()) {
      use.accept(url.strip());
    }
  }

  /** One that needs a file's editor. */
  abstract static class AtCaret extends Command {
    @Override
    final boolean isEnabled(AnActionEvent event) {
      Editor editor = event.getData(CommonDataKeys.EDITOR);
      return editor != null && OpenFiles.pathOf(editor.getDocument()) != null;
    }

    static SourceLine caret(AnActionEvent event) {
      Editor editor = event.getData(CommonDataKeys.EDITOR);
      int line = editor.getCaretModel().getLogicalPosition().line;
      return new SourceLine(OpenFiles.pathOf(editor.getDocument()), line + 1);
    }
  }

  /** Profiles the test at the caret. */
  public static final class Run extends AtCaret {
    @Override
    void perform(Session session, AnActionEvent event) {
      session.runAt(caret(event));
    }
  }

  /** Offers the tests that the file's framework lists. */
  public static final class PickTest extends AtCaret {
    @Override
    void perform(Session session, AnActionEvent event) {
      session.pickTest(caret(event).file());
    }
  }

  /** Selects the caret's function in the panel. */
  public static final class ShowInFlameGraph extends AtCaret {
    @Override
    void perform(Session session, AnActionEvent event) {
      session.showInFlameGraph(caret(event));
    }
  }

  /** Ranks the tests of a file or folder. */
  public static final class ProfileAll extends Command {
    @Override
    boolean isEnabled(AnActionEvent event) {
      return selectedFile(event) != null;
    }

    @Override
    void perform(Session session, AnActionEvent event) {
      session.profileAll(selectedFile(event));
    }
  }

  /** Repeats the last run. */
  public static final class RunAgain extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      session.runAgain();
    }
  }

  /** Stops every run. */
  public static final class Stop extends Command {
    @Override
    boolean isEnabled(AnActionEvent event) {
      return profiler(event).session().isRunning();
    }

    @Override
    void perform(Session session, AnActionEvent event) {
      session.stopRuns();
    }
  }

  /** Ends every re-run on save. */
  public static final class StopWatching extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      session.stopWatching();
    }
  }

  /** Takes costs and problems off the lines. */
  public static final class ClearMarks extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      session.clearMarks();
    }
  }

  /** Reads a stored profile. */
  public static final class OpenProfile extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      FileChooser.chooseFile(
          FileChooserDescriptorFactory.singleFile(),
          event.getProject(),
          null,
          file -> session.openProfile(file.getPath()));
    }
  }

  /** Fetches a profile. */
  public static final class OpenUrl extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      askForUrl(event, "The profile's http or https URL:", session::openProfile);
    }
  }

  /** Polls a service's heap. */
  public static final class Monitor extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      askForUrl(event, "The address of a program that serves /debug/pprof:", session::monitor);
    }
  }

  /** Records a program that is running already. */
  public static final class Attach extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      askForUrl(event, "The address of the app's VM service, as it prints it:", session::attach);
    }
  }

  /** Shows the panel in the user's browser. */
  public static final class OpenInBrowser extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      profiler(event).panel().openInBrowser();
    }
  }

  /** Replaces the daemon. */
  public static final class Restart extends Command {
    @Override
    void perform(Session session, AnActionEvent event) {
      session.restart();
    }
  }
}
