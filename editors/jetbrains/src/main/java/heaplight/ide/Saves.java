package heaplight.ide;

import com.intellij.openapi.fileEditor.FileDocumentManager;
import com.intellij.openapi.vfs.VirtualFileManager;
import com.intellij.openapi.vfs.newvfs.BulkFileListener;
import com.intellij.openapi.vfs.newvfs.ManagingFS;
import com.intellij.openapi.vfs.newvfs.events.VFileContentChangeEvent;
import com.intellij.openapi.vfs.newvfs.events.VFileEvent;
import com.intellij.util.messages.MessageBusConnection;
import heaplight.core.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Saves files, and tells the session of each saved file once a compiler would see its text. */
final class Saves implements BulkFileListener {
  private final Session session;
  private final OpenFiles files;
  private final Threads threads;

  Saves(Session session, OpenFiles files, Threads threads) {
    this.session = session;
    this.files = files;
    this.threads = threads;
  }

  void follow(MessageBusConnection bus) {
    bus.subscribe(VirtualFileManager.VFS_CHANGES, this);
  }

  CompletableFuture<Void> saveAll() {
    return CompletableFuture.runAsync(
            () -> FileDocumentManager.getInstance().saveAllDocuments(), threads::onUi)
        .thenRunAsync(Saves::awaitWrites, threads::inBackground);
  }

  @Override
  public void after(List<? extends VFileEvent> events) {
    List<Path> saved = new ArrayList<>();
    for (VFileEvent event : events) {
      Path path =
          event instanceof VFileContentChangeEvent ? OpenFiles.pathOf(event.getFile()) : null;
      // What a build writes must not start the next build, so a change from outside counts only
      // for a file that the user has open.
      if (path != null && (!event.isFromRefresh() || files.isOpen(path))) {
        saved.add(path);
      }
    }
    // By then, an open file has been reloaded or has its new name.
    threads.onUi(
        () -> {
          files.update();
          if (!saved.isEmpty()) {
            threads.inBackground(() -> report(saved));
          }
        });
  }

  private void report(List<Path> saved) {
    try {
      awaitWrites();
    } catch (IllegalStateException failedWrite) {
      // The IDE reports that itself, and a re-run would profile the old text.
      return;
    }
    saved.forEach(session::fileSaved);
  }

  /** From 2026.2 on, a save returns before it has written. Older IDEs lack this method. */
  private static void awaitWrites() {
    try {
      ManagingFS.class.getMethod("flushPendingUpdates").invoke(ManagingFS.getInstance());
    } catch (NoSuchMethodException writesAtOnce) {
      return;
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(
          "The IDE could not write an edited file. Save all files and run again.", error);
    }
  }
}
