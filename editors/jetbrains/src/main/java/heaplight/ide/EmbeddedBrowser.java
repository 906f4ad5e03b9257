package heaplight.ide;

import com.intellij.openapi.Disposable;
import com.intellij.openapi.util.Disposer;
import com.intellij.ui.jcef.JBCefApp;
import com.intellij.ui.jcef.JBCefBrowser;
import java.net.URI;
import java.util.Optional;
import javax.swing.JComponent;
import org.cef.browser.CefBrowser;
import org.cef.browser.CefFrame;
import org.cef.handler.CefRequestHandlerAdapter;
import org.cef.network.CefRequest;

/** All use of JCEF. It is a class apart because it cannot be loaded in an IDE that lacks that. */
final class EmbeddedBrowser extends CefRequestHandlerAdapter {
  private final String site;

  private EmbeddedBrowser(URI address) {
    site = address.resolve("/").toString();
  }

  /** For the UI thread. Empty if the IDE's runtime cannot run JCEF. */
  static Optional<JComponent> open(URI address, Disposable lifetime) {
    if (!JBCefApp.isSupported()) {
      return Optional.empty();
    }
    var browser = new JBCefBrowser(address.toString());
    Disposer.register(lifetime, browser);
    browser
        .getJBCefClient()
        .addRequestHandler(new EmbeddedBrowser(address), browser.getCefBrowser());
    return Optional.of(browser.getComponent());
  }

  /** Refuses to leave the panel, as for a dropped link or file: there would be no way back. */
  @Override
  public boolean onBeforeBrowse(
      CefBrowser browser, CefFrame frame, CefRequest request, boolean byUser, boolean isRedirect) {
    return !request.getURL().startsWith(site);
  }
}
