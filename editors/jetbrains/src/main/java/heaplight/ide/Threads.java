package heaplight.ide;

import com.intellij.openapi.application.ApplicationManager;
import com.intellij.openapi.application.ModalityState;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Where a project's work runs, in the order given. Work that waits when it ends is dropped. */
final class Threads {
  private final ExecutorService background =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          Threads::daemonThread,
          new ThreadPoolExecutor.DiscardPolicy());
  private volatile boolean hasEnded;

  /** Under the write-intent lock and with no modal dialog open, so the work may read and save. */
  void onUi(Runnable work) {
    ApplicationManager.getApplication()
        .invokeLater(work, ModalityState.nonModal(), unused -> hasEnded);
  }

  /** With no lock held, so the work may wait for the disk or for the UI thread. */
  void inBackground(Runnable work) {
    background.execute(
        () -> {
          if (!hasEnded) {
            work.run();
          }
        });
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** Only {@code lastWork} starts after this, in the background. */
  void end(Runnable lastWork) {
    hasEnded = true;
    background.execute(lastWork);
    background.shutdown();
  }

  private static Thread daemonThread(Runnable work) {
    Thread thread = new Thread(work, "Heaplight");
    thread.setDaemon(true);
    return thread;
  }
}
