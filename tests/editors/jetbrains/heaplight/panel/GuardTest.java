package heaplight.panel;

import static heaplight.panel.Exchange.hostOf;
import static heaplight.panel.Exchange.statusOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class GuardTest {
  private static final String REQUEST =
      "{\"kind\":\"request\",\"id\":1,\"method\":\"heaplight/runs\"}";

  private final RecordingHost host = new RecordingHost();
  private PanelServer server;
  private PlainPage page;

  @BeforeEach
  void open() throws IOException {
    server = new PanelServer(host, RecordingHost.THEME);
    page = new PlainPage(server);
  }

  @AfterEach
  void close() throws IOException {
    server.close();
    page.vanish();
  }

  @Test
  void eachServerHasItsOwnSecretOnLoopback() throws IOException {
    assertTrue(server.address().toString().matches("http://127\\.0\\.0\\.1:\\d+/[0-9a-f]{48}/"));
    try (var other = new PanelServer(host, RecordingHost.THEME)) {
      assertNotEquals(server.address().getPath(), other.address().getPath());
    }
  }

  @Test
  void refusesAnAddressWithoutTheWholeSecret() throws IOException {
    String secret = server.address().getPath().replace("/", "");
    for (String folder :
        List.of("", "/" + secret.substring(0, 47), "/" + secret + "0", "/x/" + secret)) {
      URI events = server.address().resolve(folder + "/events");
      assertEquals(403, statusOf("GET", events, "", hostOf(events)), folder);
      assertEquals(
          403, statusOf("POST", events.resolve("pages/1"), REQUEST, hostOf(events)), folder);
    }
    assertTrue(host.calls.isEmpty());
  }

  @Test
  void refusesAnotherHostOrOrigin() throws IOException {
    URI address = page.address;
    String own = hostOf(address);
    for (List<String> headers :
        List.of(
            List.<String>of(),
            List.of("Host: site.example:" + address.getPort()),
            List.of("Host: 127.0.0.1"),
            List.of(own, "Host: site.example"),
            List.of(own, "Origin: null"),
            List.of(own, "Origin: http://site.example"),
            List.of(own, "Origin: http://127.0.0.1"))) {
      assertEquals(
          403,
          statusOf("POST", address, REQUEST, headers.toArray(String[]::new)),
          headers.toString());
    }
    assertTrue(host.calls.isEmpty());
    assertEquals(
        204, statusOf("POST", address, REQUEST, own, "Origin: http://" + address.getAuthority()));
    assertEquals(1, host.calls.size());
  }

  @Test
  void protectsRepliesAndRefusalsAlike() throws IOException {
    for (String path : List.of("events", "", "missing", "/")) {
      URI address = server.address().resolve(path);
      try (var exchange = new Exchange("GET", address, "", hostOf(address))) {
        String policy = exchange.headers.get("Content-Security-Policy");
        assertTrue(
            policy.startsWith("default-src 'none';") && policy.endsWith("frame-ancestors 'none'"));
        assertEquals("no-referrer", exchange.headers.get("Referrer-Policy"));
        assertEquals("nosniff", exchange.headers.get("X-Content-Type-Options"));
        assertEquals("no-store", exchange.headers.get("Cache-Control"));
      }
    }
  }

  @Test
  void servesNothingElseOfTheClassPath() throws IOException {
    for (String path : List.of("../heaplight/panel/Site.class", "%2e%2e/META-INF/plugin.xml")) {
      URI address = URI.create(server.address() + path);
      assertEquals(404, statusOf("GET", address, "", hostOf(address)), path);
    }
  }

  @Test
  void takesEachAddressByOneMethod() throws IOException {
    assertEquals(405, statusOf("GET", page.address, REQUEST, hostOf(page.address)));
    assertEquals(405, statusOf("OPTIONS", page.address, "", hostOf(page.address)));
    assertEquals(405, statusOf("POST", server.address(), "", hostOf(page.address)));
  }

  @Test
  void passesOnlyThePanelsMethods() throws IOException {
    for (String method :
        List.of("shutdown", "workspace/executeCommand", "heaplight", "$/heaplight/runs")) {
      page.request(1, method);
      assertEquals(
          "The panel may not call " + method + ".", page.next().get("message").getAsString());
    }
    page.request(2, "heaplight/flame");
    page.request(3, "heaplight.profileTest");
    assertEquals(
        List.of("heaplight/flame", "heaplight.profileTest"),
        host.calls.stream().map(RecordingHost.Call::method).toList());
  }

  @Test
  void refusesABadMessageAndGoesOn() throws IOException {
    for (String message :
        List.of(
            "",
            "{",
            "[]",
            "null",
            "{'kind':'dance'}",
            "{'kind':'cancel'}",
            "{'kind':'cancel','id':'one'}",
            "{'kind':'request','id':null,'method':'heaplight/runs'}",
            "{'kind':'highlightLines','lines':[7]}",
            "{'kind':'openSource','mode':'focus','source':{'file':'a\\u0000b','line':1}}")) {
      assertEquals(400, page.post(message), message);
    }
    assertEquals(413, page.post(" ".repeat(1 << 20) + "0"));
    assertEquals(204, page.post(REQUEST));
  }
}
