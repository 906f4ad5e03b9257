package heaplight.panel;

import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Serves the panel on loopback, to the IDE's embedded browser and to the user's own alike. A page
 * posts its messages, and hears all replies and notices on one event stream. Any thread may call.
 */
public final class PanelServer implements AutoCloseable {
  private static final int MAX_THREADS = 32;

  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0, MAX_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), PanelServer::daemonThread);
  private final HttpServer server;
  private final Guard guard;
  private final Pages pages;

  /** Listens on a port that the system chooses. */
  public PanelServer(PanelHost host, Theme theme) throws IOException {
    pages = new Pages(host, theme);
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    guard = new Guard(server.getAddress());
    server.createContext("/", new Site(guard, pages));
    server.setExecutor(threads);
    // The server's own thread is a daemon only if the thread that starts it is.
    CompletableFuture.runAsync(server::start, threads).join();
  }

  /** The page's address. It holds the secret that lets a page run tests, so keep it out of logs. */
  public URI address() {
    return guard.address();
  }

  /**
   * Passes a notice of editors/panel/host.ts to every page, and never blocks. While no page is
   * open, the latest {@code host/show…} notice is kept for the next one.
   */
  public void notifyPages(JsonObject notice) {
    pages.announce(notice);
  }

  /** Changes the look of the open pages and of later ones, and never blocks. */
  public void setTheme(Theme theme) {
    pages.setTheme(theme);
  }

  /**
   * Cancels the pages' requests, clears their highlights and frees the port. It waits for no page.
   */
  @Override
  public void close() {
    // First, since a page that loses its stream and is still admitted loads itself again.
    guard.close();
    pages.close();
    server.stop(0);
    threads.shutdownNow();
  }

  private static Thread daemonThread(Runnable work) {
    Thread thread = new Thread(work, "Heaplight panel");
    thread.setDaemon(true);
    return thread;
  }
}
