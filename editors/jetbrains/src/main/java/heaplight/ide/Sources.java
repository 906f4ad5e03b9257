package heaplight.ide;

import com.intellij.openapi.fileEditor.FileEditorManager;
import com.intellij.openapi.fileEditor.OpenFileDescriptor;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.vfs.VirtualFile;
import com.intellij.openapi.vfs.VirtualFileManager;
import heaplight.core.Ide;
import heaplight.core.Severity;
import heaplight.core.SourceLine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Shows the lines that the panel points at. Any thread may call it. */
final class Sources {
  private final Project project;
  private final Path root;
  private final OpenFiles files;
  private final Threads threads;

  Sources(Project project, Path root, OpenFiles files, Threads threads) {
    this.project = project;
    this.root = root;
    this.files = files;
    this.threads = threads;
  }

  void open(SourceLine source, boolean takesFocus, Ide ide) {
    threads.inBackground(
        () -> {
          Path path = asInProject(source).file();
          VirtualFile file = VirtualFileManager.getInstance().refreshAndFindFileByNioPath(path);
          if (file == null || file.isDirectory()) {
            String message = path + " is not on this machine. Profile the program again here.";
            ide.tell(Severity.WARNING, message, List.of());
          } else {
            threads.onUi(() -> show(file, source.line(), takesFocus));
          }
        });
  }

  void highlight(List<SourceLine> lines) {
    threads.inBackground(
        () -> {
          List<SourceLine> inProject = lines.stream().map(this::asInProject).toList();
          threads.onUi(() -> files.highlight(inProject));
        });
  }

  private void show(VirtualFile file, int line, boolean takesFocus) {
    if (file.isValid()) {
      var place = new OpenFileDescriptor(project, file, Math.max(line - 1, 0), 0);
      FileEditorManager.getInstance(project).openTextEditor(place, takesFocus);
    }
  }

  /** If the project was opened through a link, the IDE takes a real path for another file. */
  private SourceLine asInProject(SourceLine source) {
    try {
      Path realRoot = root.toRealPath();
      return source.file().startsWith(realRoot)
          ? new SourceLine(root.resolve(realRoot.relativize(source.file())), source.line())
          : source;
    } catch (IOException rootIsGone) {
      return source;
    }
  }
}
