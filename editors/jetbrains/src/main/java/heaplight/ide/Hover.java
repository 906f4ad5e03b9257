package heaplight.ide;

import com.intellij.openapi.editor.Editor;
import com.intellij.openapi.editor.event.EditorMouseEvent;
import com.intellij.openapi.editor.event.EditorMouseEventArea;
import com.intellij.openapi.editor.event.EditorMouseListener;
import com.intellij.openapi.editor.event.EditorMouseMotionListener;
import com.intellij.openapi.ui.popup.Balloon;
import com.intellij.openapi.ui.popup.JBPopupFactory;
import com.intellij.ui.awt.RelativePoint;
import com.intellij.util.ui.UIUtil;
import java.awt.Point;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javax.swing.Timer;

/**
 * A balloon for the mark that the mouse rests on. The IDE's own hover knows only the marks that its
 * analysis of a language made. For the UI thread.
 */
final class Hover implements EditorMouseMotionListener, EditorMouseListener {
  private static final int REST_MILLISECONDS = 500;

  /** What one mark has to say; empty for nothing. */
  interface Content {
    CompletableFuture<String> html();
  }

  private final Editor editor;
  private final Function<EditorMouseEvent, Content> contentAt;
  private final Threads threads;
  private final Timer rest;
  private Content pointedAt;
  private Point mouse;
  private Balloon balloon;

  /** {@code contentAt} gives null where there is no mark. */
  Hover(Editor editor, Function<EditorMouseEvent, Content> contentAt, Threads threads) {
    this.editor = editor;
    this.contentAt = contentAt;
    this.threads = threads;
    rest = new Timer(REST_MILLISECONDS, tick -> threads.onUi(this::load));
    rest.setRepeats(false);
    editor.addEditorMouseMotionListener(this);
    editor.addEditorMouseListener(this);
  }

  @Override
  public void mouseMoved(EditorMouseEvent event) {
    mouse = event.getMouseEvent().getPoint();
    pointAt(event.getArea() == EditorMouseEventArea.EDITING_AREA ? contentAt.apply(event) : null);
  }

  @Override
  public void mouseExited(EditorMouseEvent event) {
    pointAt(null);
  }

  void close() {
    pointAt(null);
    if (!editor.isDisposed()) {
      editor.removeEditorMouseMotionListener(this);
      editor.removeEditorMouseListener(this);
    }
  }

  private void pointAt(Content content) {
    if (content == pointedAt) {
      return;
    }
    pointedAt = content;
    rest.stop();
    if (balloon != null) {
      balloon.hide();
      balloon = null;
    }
    if (content != null) {
      rest.start();
    }
  }

  private void load() {
    Content content = pointedAt;
    if (content != null) {
      content.html().thenAcceptAsync(html -> show(content, html), threads::onUi);
    }
  }

  private void show(Content content, String html) {
    boolean isWanted = content == pointedAt && balloon == null && !html.isEmpty();
    if (!isWanted || editor.isDisposed() || !editor.getContentComponent().isShowing()) {
      return;
    }
    balloon =
        JBPopupFactory.getInstance()
            .createHtmlTextBalloonBuilder(
                html, null, UIUtil.getToolTipForeground(), UIUtil.getToolTipBackground(), null)
            .setAnimationCycle(0)
            .createBalloon();
    var below = new Point(mouse.x, mouse.y + editor.getLineHeight() / 2);
    balloon.show(new RelativePoint(editor.getContentComponent(), below), Balloon.Position.below);
  }
}
