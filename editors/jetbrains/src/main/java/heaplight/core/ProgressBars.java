package heaplight.core;

import com.google.gson.JsonElement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Shows the daemon's work in the status bar. It is used on the loop, except where it says so. */
final class ProgressBars {
  private final Ide ide;
  private final Daemon daemon;
  private final Loop loop;
  private final Map<JsonElement, Progress> byToken = new ConcurrentHashMap<>();

  ProgressBars(Ide ide, Daemon daemon, Loop loop) {
    this.ide = ide;
    this.daemon = daemon;
    this.loop = loop;
    daemon.acknowledge("window/workDoneProgress/create", () -> {});
    daemon.onNotification("$/progress", this::onProgress);
    daemon.onDisconnected(() -> byToken.keySet().forEach(this::end));
  }

  /** Any thread may ask. */
  boolean isEmpty() {
    return byToken.isEmpty();
  }

  void cancelAll() {
    byToken.keySet().forEach(this::cancel);
  }

  private void onProgress(JsonElement params) {
    JsonElement token = Json.at(params, "token");
    String kind = Json.text(params, "value", "kind");
    if (kind.equals("begin")) {
      begin(token, Json.text(params, "value", "title"));
    } else if (kind.equals("end")) {
      end(token);
    } else if (byToken.containsKey(token)) {
      byToken.get(token).report(Json.text(params, "value", "message"));
    }
  }

  private void begin(JsonElement token, String title) {
    end(token);
    byToken.put(token, ide.showProgress(title, () -> loop.post(() -> cancel(token))));
  }

  private void cancel(JsonElement token) {
    if (byToken.containsKey(token))
      daemon.sendNotification("window/workDoneProgress/cancel", Json.of("token", token));
  }

  private void end(JsonElement token) {
    Progress progress = byToken.remove(token);
    if (progress != null) progress.close();
  }
}
