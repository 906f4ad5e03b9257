package heaplight.ide;

import com.intellij.openapi.application.ApplicationManager;
import com.intellij.util.concurrency.AppExecutorUtil;
import java.util.concurrent.Executor;

/** Where a project's work runs, in the order given. Work that waits when it ends is dropped. */
final class Threads {
  private final Executor background =
      AppExecutorUtil.createBoundedApplicationPoolExecutor("Heaplight", 1);
  private volatile boolean hasEnded;

  /** Unlike Swing's own queue, this holds the write-intent lock, so the work may read and save. */
  void onUi(Runnable work) {
    ApplicationManager.getApplication().invokeLater(work, unused -> hasEnded);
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
  }
}
