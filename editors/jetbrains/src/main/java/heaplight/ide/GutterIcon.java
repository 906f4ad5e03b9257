package heaplight.ide;

import com.intellij.openapi.actionSystem.ActionGroup;
import com.intellij.openapi.actionSystem.AnAction;
import com.intellij.openapi.actionSystem.AnActionEvent;
import com.intellij.openapi.actionSystem.DefaultActionGroup;
import com.intellij.openapi.editor.markup.GutterIconRenderer;
import com.intellij.openapi.project.DumbAware;
import com.intellij.openapi.util.IconLoader;
import heaplight.core.Action;
import heaplight.core.FileMarks;
import javax.swing.Icon;

/** The icon beside a test. It needs no index, so it works while the IDE builds one. */
final class GutterIcon extends GutterIconRenderer implements DumbAware {
  private static final Icon RUN = IconLoader.getIcon("/icons/run.svg", GutterIcon.class);
  private static final Icon WATCHED = IconLoader.getIcon("/icons/watched.svg", GutterIcon.class);

  private final FileMarks.Gutter gutter;

  GutterIcon(FileMarks.Gutter gutter) {
    this.gutter = gutter;
  }

  @Override
  public Icon getIcon() {
    return gutter.isWatched() ? WATCHED : RUN;
  }

  @Override
  public String getTooltipText() {
    return gutter.tooltipHtml();
  }

  @Override
  public boolean isNavigateAction() {
    return true;
  }

  @Override
  public AnAction getClickAction() {
    return gutter.actions().isEmpty() ? null : new Item(gutter.actions().get(0));
  }

  @Override
  public ActionGroup getPopupMenuActions() {
    return new DefaultActionGroup(
        gutter.actions().stream().map(Item::new).toArray(AnAction[]::new));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof GutterIcon icon && gutter.equals(icon.gutter);
  }

  @Override
  public int hashCode() {
    return gutter.hashCode();
  }

  private static final class Item extends AnAction implements DumbAware {
    private final Runnable work;

    Item(Action action) {
      work = action.work();
      // An underscore in a test's name is no mnemonic.
      getTemplatePresentation().setText(PlainText.forLabel(action.title()), false);
    }

    @Override
    public void actionPerformed(AnActionEvent event) {
      work.run();
    }
  }
}
