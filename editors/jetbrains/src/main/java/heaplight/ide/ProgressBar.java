package heaplight.ide;

import com.intellij.openapi.progress.ProgressIndicator;
import com.intellij.openapi.progress.Task;
import com.intellij.openapi.project.Project;
import heaplight.core.Progress;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** An entry in the status bar. The IDE shows one for as long as a task runs, so this one waits. */
final class ProgressBar extends Task.Backgroundable implements Progress {
  private static final int POLL_MILLISECONDS = 100;

  private final CountDownLatch closed = new CountDownLatch(1);
  private final Runnable cancel;
  private final Threads threads;
  private volatile String activity = "";

  ProgressBar(Project project, String title, Runnable cancel, Threads threads) {
    super(project, PlainText.forLabel(title), true);
    this.cancel = cancel;
    this.threads = threads;
  }

  @Override
  public void report(String newActivity) {
    activity = PlainText.forLabel(newActivity);
  }

  @Override
  public void close() {
    closed.countDown();
  }

  @Override
  public void run(ProgressIndicator indicator) {
    indicator.setIndeterminate(true);
    try {
      while (!closed.await(POLL_MILLISECONDS, TimeUnit.MILLISECONDS) && !threads.hasEnded()) {
        if (indicator.isCanceled()) {
          cancel.run();
          return;
        }
        indicator.setText(activity);
      }
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
    }
  }
}
