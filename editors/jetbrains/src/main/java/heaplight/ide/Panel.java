package heaplight.ide;

import com.google.gson.JsonObject;
import com.intellij.ide.BrowserUtil;
import com.intellij.ide.ui.LafManagerListener;
import com.intellij.openapi.Disposable;
import com.intellij.openapi.editor.colors.EditorColorsListener;
import com.intellij.openapi.editor.colors.EditorColorsManager;
import com.intellij.util.messages.MessageBusConnection;
import heaplight.core.Ide;
import heaplight.core.Severity;
import heaplight.panel.PanelHost;
import heaplight.panel.PanelServer;
import java.awt.BorderLayout;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;

/** Starts the panel's server when it is first needed, and shows its page. */
final class Panel {
  private final PanelHost host;
  private final Ide ide;
  private final Threads threads;
  // Used only in the background, which keeps notices in their order.
  private PanelServer server;
  private boolean hasToldOfFailure;

  Panel(PanelHost host, Ide ide, Threads threads) {
    this.host = host;
    this.ide = ide;
    this.threads = threads;
  }

  void followTheme(MessageBusConnection bus) {
    bus.subscribe(LafManagerListener.TOPIC, (LafManagerListener) source -> updateTheme());
    bus.subscribe(EditorColorsManager.TOPIC, (EditorColorsListener) scheme -> updateTheme());
  }

  void notifyPages(JsonObject notice) {
    withServer(started -> started.notifyPages(notice));
  }

  void openInBrowser() {
    withServer(started -> BrowserUtil.browse(started.address()));
  }

  /** Puts the page in the tab, or else the offer of a browser. */
  void showIn(JPanel tab, Disposable lifetime) {
    withServer(
        started ->
            threads.onUi(
                () -> {
                  tab.add(page(started.address(), lifetime), BorderLayout.CENTER);
                  tab.revalidate();
                }));
  }

  /** For the background thread. */
  void close() {
    if (server != null) {
      server.close();
    }
  }

  private JComponent page(URI address, Disposable lifetime) {
    try {
      return EmbeddedBrowser.open(address, lifetime).orElseGet(this::offerOfBrowser);
    } catch (LinkageError | IllegalStateException noJcef) {
      // From 2026.2 on, JCEF's classes are in a plugin that may be absent.
      return offerOfBrowser();
    }
  }

  private JComponent offerOfBrowser() {
    var button = new JButton("Open the Panel in a Browser");
    button.addActionListener(click -> openInBrowser());
    var offer = new JPanel();
    offer.add(new JLabel("This IDE has no embedded browser (JCEF)."));
    offer.add(button);
    return offer;
  }

  private void updateTheme() {
    threads.inBackground(
        () -> {
          if (server != null) {
            server.setTheme(IdeTheme.current());
          }
        });
  }

  private void withServer(Consumer<PanelServer> work) {
    threads.inBackground(
        () -> {
          try {
            if (server == null) {
              server = new PanelServer(host, IdeTheme.current());
            }
            work.accept(server);
          } catch (IOException error) {
            tellOnce(error);
          }
        });
  }

  private void tellOnce(IOException error) {
    if (!hasToldOfFailure) {
      hasToldOfFailure = true;
      String message =
          "The panel cannot listen on 127.0.0.1: %s. Let the IDE do so, and open the project"
              + " again.";
      ide.tell(Severity.ERROR, message.formatted(error.getMessage()), List.of());
    }
  }
}
