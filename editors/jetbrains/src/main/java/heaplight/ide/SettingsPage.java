package heaplight.ide;

import com.intellij.ide.util.PropertiesComponent;
import com.intellij.openapi.options.Configurable;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.project.ProjectManager;
import com.intellij.util.ui.FormBuilder;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JTextField;

/** The path is the application's and is not synced, so no project and no other machine sets it. */
public final class SettingsPage implements Configurable {
  private static final String PATH_KEY = "heaplight.path";

  private JTextField path;

  static String binaryPath() {
    return PropertiesComponent.getInstance().getValue(PATH_KEY, "");
  }

  @Override
  public String getDisplayName() {
    return "Heaplight";
  }

  @Override
  public JComponent createComponent() {
    path = new JTextField(binaryPath());
    return FormBuilder.createFormBuilder()
        .addLabeledComponent("Path of heaplight:", path)
        .addTooltip("Leave it empty to look on PATH.")
        .addComponentFillVertically(new JPanel(), 0)
        .getPanel();
  }

  @Override
  public boolean isModified() {
    return !path.getText().equals(binaryPath());
  }

  @Override
  public void reset() {
    path.setText(binaryPath());
  }

  @Override
  public void apply() {
    PropertiesComponent.getInstance().setValue(PATH_KEY, path.getText(), "");
    for (Project project : ProjectManager.getInstance().getOpenProjects()) {
      if (Profiler.suits(project)) {
        Profiler.of(project).session().restart();
      }
    }
  }
}
