package heaplight.ide;

import com.intellij.openapi.Disposable;
import com.intellij.openapi.editor.Document;
import com.intellij.openapi.editor.Editor;
import com.intellij.openapi.editor.EditorFactory;
import com.intellij.openapi.editor.EditorKind;
import com.intellij.openapi.editor.event.DocumentEvent;
import com.intellij.openapi.editor.event.DocumentListener;
import com.intellij.openapi.editor.event.EditorFactoryEvent;
import com.intellij.openapi.editor.event.EditorFactoryListener;
import com.intellij.openapi.fileEditor.FileDocumentManager;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.vfs.VirtualFile;
import heaplight.core.FileMarks;
import heaplight.core.Session;
import heaplight.core.SourceLine;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells the session which files the project's editors show, and hands each editor its marks. It is
 * called under the write-intent or the write lock, so an edit never falls inside another call.
 */
final class OpenFiles implements EditorFactoryListener, DocumentListener {
  private static final int MAX_CHARACTERS = 8_000_000;

  private static final class OpenFile {
    final Path path;
    final Map<Editor, EditorMarks> editors = new HashMap<>();
    long version;
    FileMarks marks;

    OpenFile(Path path) {
      this.path = path;
    }
  }

  private final Project project;
  private final Session session;
  private final Threads threads;
  // The listener also hears of consoles' documents, which change on any thread with no lock.
  private final Map<Document, OpenFile> files = new ConcurrentHashMap<>();
  // A document's own stamp will not do: it can change with no event.
  private final AtomicLong versions = new AtomicLong();

  OpenFiles(Project project, Session session, Threads threads) {
    this.project = project;
    this.session = session;
    this.threads = threads;
  }

  /** Null unless the file is on this machine's disk, with a name that the locale can spell. */
  static Path pathOf(VirtualFile file) {
    try {
      return file != null && file.isInLocalFileSystem() ? Path.of(file.getPath()) : null;
    } catch (InvalidPathException unspellable) {
      return null;
    }
  }

  static Path pathOf(Document document) {
    return pathOf(FileDocumentManager.getInstance().getFile(document));
  }

  void follow(Disposable lifetime) {
    EditorFactory factory = EditorFactory.getInstance();
    factory.addEditorFactoryListener(this, lifetime);
    factory.getEventMulticaster().addDocumentListener(this, lifetime);
    update();
  }

  @Override
  public void editorCreated(EditorFactoryEvent event) {
    threads.onUi(this::update);
  }

  @Override
  public void editorReleased(EditorFactoryEvent event) {
    threads.onUi(this::update);
  }

  @Override
  public void documentChanged(DocumentEvent event) {
    OpenFile file = files.get(event.getDocument());
    if (file != null) {
      file.version = versions.incrementAndGet();
      session.fileChanged(file.path, file.version, event.getDocument().getText());
    }
  }

  /** Catches up with editors that came or went, and with files that moved. */
  void update() {
    files.forEach(this::closeIfGone);
    for (Editor editor : EditorFactory.getInstance().getAllEditors()) {
      if (project.equals(editor.getProject()) && editor.getEditorKind() == EditorKind.MAIN_EDITOR) {
        adopt(editor);
      }
    }
  }

  boolean isOpen(Path path) {
    return files.values().stream().anyMatch(file -> file.path.equals(path));
  }

  void showMarks(Path path, FileMarks marks) {
    for (OpenFile file : files.values()) {
      if (file.path.equals(path) && file.version == marks.version()) {
        file.marks = marks;
        file.editors.values().forEach(editor -> editor.show(marks));
      }
    }
  }

  void highlight(List<SourceLine> lines) {
    for (OpenFile file : files.values()) {
      List<Integer> own =
          lines.stream()
              .filter(at -> at.file().equals(file.path))
              .map(at -> at.line() - 1)
              .toList();
      file.editors.values().forEach(editor -> editor.highlight(own));
    }
  }

  void eraseMarks() {
    files.values().forEach(file -> file.editors.values().forEach(EditorMarks::close));
    files.clear();
  }

  private void closeIfGone(Document document, OpenFile file) {
    boolean hasMoved = !file.path.equals(pathOf(document));
    for (Editor editor : List.copyOf(file.editors.keySet())) {
      if (hasMoved || editor.isDisposed()) {
        file.editors.remove(editor).close();
      }
    }
    if (file.editors.isEmpty()) {
      files.remove(document);
      session.fileClosed(file.path);
    }
  }

  private void adopt(Editor editor) {
    Document document = editor.getDocument();
    Path path = pathOf(document);
    if (path == null || editor.isDisposed() || document.getTextLength() > MAX_CHARACTERS) {
      return;
    }
    OpenFile file = files.get(document);
    if (file == null) {
      file = new OpenFile(path);
      file.version = versions.incrementAndGet();
      files.put(document, file);
      session.fileOpened(path, file.version, document.getText());
    }
    if (!file.editors.containsKey(editor)) {
      var marks =
          new EditorMarks(
              editor, line -> session.hoverHtml(new SourceLine(path, line + 1)), threads);
      file.editors.put(editor, marks);
      if (file.marks != null && file.marks.version() == file.version) {
        marks.show(file.marks);
      }
    }
  }
}
