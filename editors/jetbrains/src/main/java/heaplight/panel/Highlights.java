package heaplight.panel;

import heaplight.core.SourceLine;
import java.util.List;

/** The IDE has one set of highlighted lines, which belongs to the page that last asked for some. */
final class Highlights {
  private final PanelHost host;
  private Page owner;

  Highlights(PanelHost host) {
    this.host = host;
  }

  /** No lines take away those of this page only. */
  synchronized void show(Page page, List<SourceLine> lines) {
    if (lines.isEmpty() ? page == owner : !page.isClosed()) {
      owner = lines.isEmpty() ? null : page;
      host.highlightLines(lines);
    }
  }
}
