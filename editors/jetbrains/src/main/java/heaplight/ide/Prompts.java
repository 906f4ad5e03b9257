package heaplight.ide;

import com.intellij.notification.Notification;
import com.intellij.notification.NotificationAction;
import com.intellij.notification.NotificationType;
import com.intellij.openapi.project.Project;
import com.intellij.openapi.ui.popup.JBPopup;
import com.intellij.openapi.ui.popup.JBPopupFactory;
import com.intellij.openapi.ui.popup.JBPopupListener;
import com.intellij.openapi.ui.popup.LightweightWindowEvent;
import heaplight.core.Action;
import heaplight.core.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Messages and questions for the user. For the UI thread. */
final class Prompts {
  private static final String NOTIFICATION_GROUP = "Heaplight";
  private static final int CHOICE_SECONDS = 5;

  /** Two answers may have the same text. */
  private record Answer(int index, String text) {
    @Override
    public String toString() {
      return PlainText.forLabel(text);
    }
  }

  private final Project project;
  private final List<Notification> notifications = new ArrayList<>();
  private JBPopup popup;

  Prompts(Project project) {
    this.project = project;
  }

  void tell(Severity severity, String message, List<Action> actions) {
    NotificationType type =
        switch (severity) {
          case ERROR -> NotificationType.ERROR;
          case WARNING -> NotificationType.WARNING;
          case INFO -> NotificationType.INFORMATION;
        };
    var notification =
        new Notification(NOTIFICATION_GROUP, "Heaplight", PlainText.forHtml(message), type);
    for (Action action : actions) {
      notification.addAction(
          NotificationAction.createSimpleExpiring(
              PlainText.forLabel(action.title()), action.work()));
    }
    notifications.removeIf(Notification::isExpired);
    notifications.add(notification);
    notification.notify(project);
  }

  void ask(String question, List<String> answers, CompletableFuture<OptionalInt> result) {
    closePopup();
    List<Answer> rows =
        IntStream.range(0, answers.size()).mapToObj(i -> new Answer(i, answers.get(i))).toList();
    popup =
        JBPopupFactory.getInstance()
            .createPopupChooserBuilder(rows)
            .setTitle(PlainText.forLabel(question))
            .setNamerForFiltering(Answer::text)
            .setItemChosenCallback(row -> result.complete(OptionalInt.of(row.index())))
            .createPopup();
    popup.addListener(
        new JBPopupListener() {
          @Override
          public void onClosed(LightweightWindowEvent event) {
            if (event.isOk()) {
              // The choice is reported after this, but never if the user's typing left no row.
              result.completeOnTimeout(OptionalInt.empty(), CHOICE_SECONDS, TimeUnit.SECONDS);
            } else {
              result.complete(OptionalInt.empty());
            }
          }
        });
    popup.showCenteredInCurrentWindow(project);
  }

  void dismiss() {
    closePopup();
    notifications.forEach(Notification::expire);
  }

  private void closePopup() {
    if (popup != null && !popup.isDisposed()) {
      popup.cancel();
    }
  }
}
