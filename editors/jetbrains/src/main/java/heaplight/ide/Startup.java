package heaplight.ide;

import com.intellij.openapi.project.Project;
import com.intellij.openapi.startup.ProjectActivity;
import kotlin.Unit;
import kotlin.coroutines.Continuation;

/** Runs when a project opens, and for each open project when the plugin is installed. */
public final class Startup implements ProjectActivity {
  @Override
  public Object execute(Project project, Continuation<? super Unit> continuation) {
    if (Profiler.suits(project)) {
      Profiler.of(project).start();
    }
    return Unit.INSTANCE;
  }
}
