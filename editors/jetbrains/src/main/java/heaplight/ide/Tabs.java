package heaplight.ide;

import com.intellij.execution.filters.TextConsoleBuilder;
import com.intellij.execution.filters.TextConsoleBuilderFactory;
import com.intellij.execution.ui.ConsoleView;
import com.intellij.execution.ui.ConsoleViewContentType;
import com.intellij.openapi.Disposable;
import com.intellij.openapi.actionSystem.ActionManager;
import com.intellij.openapi.project.DumbAware;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.util.Disposer;
import com.intellij.openapi.wm.ToolWindow;
import com.intellij.openapi.wm.ToolWindowFactory;
import com.intellij.openapi.wm.ToolWindowManager;
import com.intellij.ui.content.Content;
import com.intellij.ui.content.ContentFactory;
import com.intellij.ui.content.ContentManager;
import java.awt.BorderLayout;
import java.util.List;
import javax.swing.JComponent;
import javax.swing.JPanel;

/** The tool window, with a tab for the panel and one for output. For the UI thread. */
public final class Tabs {
  private static final String WINDOW_ID = "Heaplight";

  /** The platform calls it when the window is first needed. */
  public static final class Factory implements ToolWindowFactory, DumbAware {
    @Override
    public boolean shouldBeAvailable(Project project) {
      return Profiler.suits(project);
    }

    @Override
    public void createToolWindowContent(Project project, ToolWindow window) {
      Profiler.of(project).tabs().fill(window);
    }
  }

  private final Project project;
  private final Panel panel;
  private final Disposable lifetime;
  private ConsoleView console;
  private Content panelTab;
  private Content consoleTab;

  Tabs(Project project, Panel panel, Disposable lifetime) {
    this.project = project;
    this.panel = panel;
    this.lifetime = lifetime;
  }

  void showPanel() {
    show(false);
  }

  void showConsole() {
    show(true);
  }

  void print(String text) {
    console().print(text, ConsoleViewContentType.NORMAL_OUTPUT);
  }

  void clearConsole() {
    console().clear();
  }

  private void fill(ToolWindow window) {
    var page = new JPanel(new BorderLayout());
    panel.showIn(page, lifetime);
    panelTab = addTab(window, "Profile", page);
    consoleTab = addTab(window, "Output", console().getComponent());
    ActionManager actions = ActionManager.getInstance();
    window.setTitleActions(
        List.of(
            actions.getAction("Heaplight.RunAgain"),
            actions.getAction("Heaplight.Stop"),
            actions.getAction("Heaplight.OpenProfile"),
            actions.getAction("Heaplight.OpenInBrowser")));
  }

  private static Content addTab(ToolWindow window, String title, JComponent component) {
    Content tab = ContentFactory.getInstance().createContent(component, title, false);
    tab.setCloseable(false);
    window.getContentManager().addContent(tab);
    return tab;
  }

  private void show(boolean isConsole) {
    ToolWindow window = ToolWindowManager.getInstance(project).getToolWindow(WINDOW_ID);
    if (window != null) {
      // The first call of this makes the tabs.
      ContentManager tabs = window.getContentManager();
      tabs.setSelectedContent(isConsole ? consoleTab : panelTab);
      window.show();
    }
  }

  private ConsoleView console() {
    if (console == null) {
      TextConsoleBuilder builder = TextConsoleBuilderFactory.getInstance().createBuilder(project);
      builder.setViewer(true);
      console = builder.getConsole();
      Disposer.register(lifetime, console);
    }
    return console;
  }
}
