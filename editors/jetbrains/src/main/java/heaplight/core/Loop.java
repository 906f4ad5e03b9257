package heaplight.core;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The one thread that owns a session's state. Any thread may give it work. */
final class Loop {
  private static final Logger LOG = Logger.getLogger(Loop.class.getName());

  private final ScheduledThreadPoolExecutor executor =
      new ScheduledThreadPoolExecutor(1, work -> thread("session", work));

  Loop() {
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    executor.setRemoveOnCancelPolicy(true);
  }

  /** One that does not keep the IDE from exiting. */
  static Thread thread(String name, Runnable work) {
    var thread = new Thread(work, "Heaplight " + name);
    thread.setDaemon(true);
    return thread;
  }

  void post(Runnable work) {
    postAfter(Duration.ZERO, work);
  }

  /** For work that owes {@code reply}, which fails if the work throws or cannot run. */
  void post(CompletableFuture<?> reply, Runnable work) {
    try {
      executor.execute(
          () -> {
            try {
              if (!reply.isDone()) work.run();
            } catch (RuntimeException error) {
              reply.completeExceptionally(error);
            }
          });
    } catch (RejectedExecutionException closed) {
      reply.completeExceptionally(closed());
    }
  }

  Future<?> postAfter(Duration delay, Runnable work) {
    try {
      return executor.schedule(() -> runLogged(work), delay.toMillis(), TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException closed) {
      return CompletableFuture.failedFuture(closed);
    }
  }

  /** What is due still runs. */
  void close() {
    executor.shutdown();
  }

  static UserError closed() {
    return new UserError("The project is closed. Open it again to use Heaplight.");
  }

  private static void runLogged(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException error) {
      LOG.log(Level.WARNING, "A task of Heaplight's session failed.", error);
    }
  }
}
