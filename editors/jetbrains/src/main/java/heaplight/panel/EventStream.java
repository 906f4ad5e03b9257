package heaplight.panel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Queue;

/** The server-sent events of one page. Any thread adds to them, and only the writer ever waits. */
final class EventStream {
  private static final long MAX_BACKLOG_BYTES = 32 << 20;

  /** Only a failed write shows that a page has gone, so there must always be something to write. */
  private static final byte[] HEARTBEAT = ":\n\n".getBytes(UTF_8);

  private static final long HEARTBEAT_MS = 1000;

  private final Queue<byte[]> backlog = new ArrayDeque<>();
  private long backlogBytes;
  private boolean hasEnded;
  private Thread writer;

  /** Gives up on a page that has stopped reading. One message may be of any size. */
  void send(JsonObject message) {
    byte[] event = ("data: " + message + "\n\n").getBytes(UTF_8);
    synchronized (this) {
      if (backlogBytes > MAX_BACKLOG_BYTES) {
        abort();
      }
      if (!hasEnded) {
        backlog.add(event);
        backlogBytes += event.length;
        notifyAll();
      }
    }
  }

  /** Ends the stream now, even if its writer is stuck. */
  synchronized void abort() {
    hasEnded = true;
    backlog.clear();
    backlogBytes = 0;
    if (writer != null) {
      // This closes a socket that the thread is waiting for.
      writer.interrupt();
    }
  }

  /** Writes until the page is lost or the stream is aborted, and then throws. */
  void writeTo(OutputStream page) throws IOException {
    setWriter(Thread.currentThread());
    try {
      while (true) {
        page.write(next());
        page.flush();
      }
    } catch (InterruptedException aborted) {
      throw new InterruptedIOException("The page's stream was ended.");
    } finally {
      setWriter(null);
    }
  }

  private synchronized void setWriter(Thread thread) {
    writer = thread;
  }

  private synchronized byte[] next() throws InterruptedException {
    if (hasEnded) {
      throw new InterruptedException();
    }
    if (backlog.isEmpty()) {
      wait(HEARTBEAT_MS);
    }
    byte[] event = backlog.poll();
    if (event == null) {
      return HEARTBEAT;
    }
    backlogBytes -= event.length;
    return event;
  }
}
