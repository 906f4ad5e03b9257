package heaplight.panel;

import static java.net.HttpURLConnection.HTTP_GONE;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pages that are open, and what the next one must be told. Any thread may call. */
final class Pages {
  /**
   * Each holds one of a browser's six connections to a server, and their messages need the rest.
   */
  private static final int MAX_PAGES = 5;

  private final PanelHost host;
  private final Highlights highlights;
  private final Map<String, Page> pagesById = new HashMap<>();
  private long lastId;
  private boolean isClosed;
  private Theme theme;

  /** What to show once a page has loaded. Of all else that it missed, the page asks the daemon. */
  private JsonObject wanted;

  Pages(PanelHost host, Theme theme) {
    this.host = host;
    this.theme = theme;
    highlights = new Highlights(host);
  }

  synchronized Page open(EventStream events) throws Refusal {
    if (isClosed || pagesById.size() == MAX_PAGES) {
      throw new Refusal(HTTP_UNAVAILABLE, "The panel is open in too many tabs. Close one.");
    }
    String id = Long.toString(++lastId);
    Page page = new Page(host, highlights, events);
    pagesById.put(id, page);
    page.send(IdeMessages.welcome(id, theme));
    if (wanted != null) {
      page.send(wanted);
      wanted = null;
    }
    return page;
  }

  synchronized Page find(String id) throws Refusal {
    Page page = pagesById.get(id);
    if (page == null) {
      throw new Refusal(HTTP_GONE, "This page has lost the IDE. Reload it.");
    }
    return page;
  }

  synchronized void announce(JsonObject notice) {
    String method = notice.get("method").getAsString();
    JsonObject message = IdeMessages.notice(notice);
    if (method.equals("host/reconnected")) {
      wanted = null;
    } else if (method.startsWith("host/show") && pagesById.isEmpty()) {
      wanted = message.deepCopy();
    }
    sendToAll(message);
  }

  synchronized void setTheme(Theme newTheme) {
    theme = newTheme;
    sendToAll(IdeMessages.theme(theme));
  }

  void remove(Page page) {
    synchronized (this) {
      pagesById.values().remove(page);
    }
    // Outside the lock, since this calls the host, which may be announcing under a lock of its own.
    page.close();
  }

  void close() {
    List<Page> open;
    synchronized (this) {
      isClosed = true;
      open = List.copyOf(pagesById.values());
    }
    open.forEach(this::remove);
  }

  private void sendToAll(JsonObject message) {
    pagesById.values().forEach(page -> page.send(message));
  }
}
