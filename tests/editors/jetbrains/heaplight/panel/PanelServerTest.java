package heaplight.panel;

import static heaplight.panel.PlainPage.json;
import static heaplight.panel.RecordingHost.next;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import heaplight.core.SourceLine;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PanelServerTest {
  private static final String HIGHLIGHT =
      "{'kind':'highlightLines','lines':[{'file':'/a.go','line':3}]}";
  private static final JsonObject UPDATE = json("{'method':'heaplight/runUpdated','params':{}}");

  private final RecordingHost host = new RecordingHost();
  private final List<PlainPage> pages = new ArrayList<>();
  private PanelServer server;

  @BeforeEach
  void start() throws IOException {
    server = new PanelServer(host, RecordingHost.THEME);
  }

  @AfterEach
  void close() throws IOException {
    server.close();
    for (PlainPage page : pages) {
      page.vanish();
    }
  }

  private PlainPage open() throws IOException {
    var page = new PlainPage(server);
    pages.add(page);
    return page;
  }

  /** A page with a request under way and a line highlighted. */
  private PlainPage openBusy() throws Exception {
    PlainPage page = open();
    page.request(1, "heaplight/flame");
    page.post(HIGHLIGHT);
    assertEquals(List.of(new SourceLine(Path.of("/a.go"), 3)), next(host.highlights));
    return page;
  }

  private void expectCleanUp() throws Exception {
    var reply = next(host.calls).reply();
    assertThrows(CancellationException.class, () -> reply.get(1, TimeUnit.MINUTES));
    assertEquals(List.of(), next(host.highlights));
  }

  private static JsonObject showRun(int run) {
    return json("{'method':'host/showRun','params':{'run':'%d'}}".formatted(run));
  }

  @Test
  void repliesInAnyOrderToThePageThatAsked() throws Exception {
    PlainPage first = open();
    PlainPage second = open();
    first.post("{'kind':'request','id':1,'method':'heaplight/flame','params':{'run':'é'}}");
    first.request(2, "heaplight/runs");
    second.request(1, "heaplight/runs");
    var flame = next(host.calls);
    assertEquals(json("{'run':'é'}"), flame.params());

    next(host.calls).reply().complete(null);
    next(host.calls)
        .reply()
        .completeExceptionally(new CompletionException(new IOException("No run.")));
    flame.reply().complete(new JsonPrimitive("two\n\ndata: lines"));
    assertEquals(json("{'kind':'result','id':2,'result':null}"), first.next());
    assertEquals(json("{'kind':'result','id':1,'result':'two\\n\\ndata: lines'}"), first.next());
    assertEquals(json("{'kind':'error','id':1,'message':'No run.'}"), second.next());
  }

  @Test
  void cancelsOnlyTheRequestThatIsNamed() throws Exception {
    PlainPage page = open();
    open().request(1, "heaplight/flame");
    page.request(1, "heaplight/flame");
    page.request(2, "heaplight/flame");
    page.post("{'kind':'cancel','id':1}");
    assertEquals(
        List.of(false, true, false),
        host.calls.stream().map(call -> call.reply().isCancelled()).toList());
    assertEquals(
        json("{'kind':'error','id':1,'message':'The request was cancelled.'}"), page.next());
  }

  @Test
  void keepsTheLatestThingToShowForTheFirstPageOnly() throws IOException {
    server.notifyPages(showRun(1));
    server.notifyPages(showRun(2));
    server.notifyPages(UPDATE);
    PlainPage first = open();
    PlainPage second = open();
    server.notifyPages(showRun(3));
    assertEquals(showRun(2), first.next().get("notice"));
    assertEquals(showRun(3), first.next().get("notice"));
    assertEquals(showRun(3), second.next().get("notice"));
  }

  @Test
  void forgetsWhatAnEarlierDaemonWasToShow() throws IOException {
    server.notifyPages(showRun(1));
    server.notifyPages(json("{'method':'host/reconnected'}"));
    PlainPage page = open();
    server.notifyPages(UPDATE);
    assertEquals(UPDATE, page.next().get("notice"));
  }

  @Test
  void tellsOpenAndLaterPagesOfATheme() throws IOException {
    PlainPage page = open();
    var font = new Theme.Font("Inter", 15);
    server.setTheme(
        new Theme(
            Theme.Kind.HIGH_CONTRAST, Map.of(Theme.Color.MUTED_TEXT, 0xff00000a), font, font));
    JsonObject expected =
        json(
            """
            {'kind': 'high-contrast', 'colors': {'muted-text': '#00000a'},
             'font': {'family': 'Inter', 'size': 15}, 'codeFont': {'family': 'Inter', 'size': 15}}
            """);
    assertEquals(expected, page.next().get("theme"));
    assertEquals(expected, open().welcome.get("theme"));
  }

  @Test
  void opensASourceWithOrWithoutTheKeyboard() throws Exception {
    PlainPage page = open();
    var source = new SourceLine(Path.of("/my c++/a.cpp"), 12);
    page.post("{'kind':'openSource','mode':'focus','source':{'file':'/my c++/a.cpp','line':12}}");
    page.post("{'kind':'openSource','mode':'reveal','source':{'file':'/my c++/a.cpp','line':12}}");
    assertEquals(new RecordingHost.Opening(source, true), next(host.openings));
    assertEquals(new RecordingHost.Opening(source, false), next(host.openings));
  }

  @Test
  void cleansUpAfterAPageThatLeaves() throws Exception {
    PlainPage page = openBusy();
    page.post("{'kind':'leave'}");
    expectCleanUp();
    assertEquals(410, page.post(HIGHLIGHT));
  }

  @Test
  void letsTheRunOfAPageThatLeavesGoOn() throws Exception {
    PlainPage page = open();
    page.request(1, "heaplight.profileTest");
    page.request(2, "heaplight/flame");
    page.post("{'kind':'leave'}");
    assertEquals(
        List.of(false, true), host.calls.stream().map(call -> call.reply().isCancelled()).toList());
  }

  @Test
  void cleansUpAfterAPageThatVanishes() throws Exception {
    openBusy().vanish();
    expectCleanUp();
  }

  @Test
  void cleansUpWhenClosed() throws Exception {
    openBusy();
    server.close();
    expectCleanUp();
    assertThrows(IOException.class, this::open);
  }

  @Test
  void dropsAPageThatStopsReading() throws Exception {
    openBusy();
    JsonObject large = UPDATE.deepCopy();
    large.addProperty("params", "x".repeat(1 << 20));
    for (int mebibytes = 0; mebibytes < 100 && host.highlights.isEmpty(); mebibytes++) {
      server.notifyPages(large);
    }
    expectCleanUp();
    PlainPage page = open();
    server.notifyPages(UPDATE);
    assertEquals(UPDATE, page.next().get("notice"));
  }

  @Test
  void leavesTheHighlightsOfAnotherPage() throws Exception {
    PlainPage earlier = openBusy();
    openBusy();
    earlier.post("{'kind':'leave'}");
    assertTrue(host.highlights.isEmpty());
  }

  @Test
  void leavesABrowserAConnectionForMessages() throws IOException {
    for (int count = 0; count < 5; count++) {
      open();
    }
    URI events = server.address().resolve("events");
    assertEquals(503, Exchange.statusOf("GET", events, "", Exchange.hostOf(events)));
    pages.get(0).post("{'kind':'leave'}");
    open();
  }

  @Test
  void startsNoThreadThatWouldKeepTheIdeAlive() throws IOException {
    var earlier = new HashSet<>(Thread.getAllStackTraces().keySet());
    try (var other = new PanelServer(host, RecordingHost.THEME)) {
      pages.add(new PlainPage(other));
      var started = new HashSet<>(Thread.getAllStackTraces().keySet());
      started.removeAll(earlier);
      assertFalse(started.isEmpty());
      assertEquals(List.of(), started.stream().filter(thread -> !thread.isDaemon()).toList());
    }
  }
}
