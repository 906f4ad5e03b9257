package heaplight.panel;

import com.google.gson.JsonElement;
import heaplight.core.SourceLine;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the panel asks of the plugin. It is called from the server's threads, and never blocks. */
public interface PanelHost {
  /** One of the daemon's requests or commands. Cancelling the result cancels it. */
  CompletableFuture<JsonElement> call(String method, JsonElement params);

  /** Shows the line, and moves the keyboard there only if {@code takesFocus}. */
  void openSource(SourceLine source, boolean takesFocus);

  /** Marks these lines, and no others, in the editors that show them. */
  void highlightLines(List<SourceLine> lines);
}
