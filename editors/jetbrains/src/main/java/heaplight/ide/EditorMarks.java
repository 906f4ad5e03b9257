package heaplight.ide;

import com.intellij.codeInsight.daemon.impl.HintRenderer;
import com.intellij.openapi.editor.Document;
import com.intellij.openapi.editor.Editor;
import com.intellij.openapi.editor.Inlay;
import com.intellij.openapi.editor.colors.CodeInsightColors;
import com.intellij.openapi.editor.colors.EditorColors;
import com.intellij.openapi.editor.colors.TextAttributesKey;
import com.intellij.openapi.editor.event.EditorMouseEvent;
import com.intellij.openapi.editor.markup.HighlighterLayer;
import com.intellij.openapi.editor.markup.HighlighterTargetArea;
import com.intellij.openapi.editor.markup.MarkupModel;
import com.intellij.openapi.editor.markup.RangeHighlighter;
import com.intellij.openapi.util.Disposer;
import heaplight.core.FileMarks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** What is drawn in one editor. The editor moves it along with edits. For the UI thread. */
final class EditorMarks {
  private final Editor editor;
  private final Document document;
  private final MarkupModel markup;
  private final IntFunction<CompletableFuture<String>> costsOfLine;
  private final Hover hover;
  private final List<RangeHighlighter> gutters = new ArrayList<>();
  private final List<RangeHighlighter> highlights = new ArrayList<>();
  private final Map<RangeHighlighter, Hover.Content> problems = new LinkedHashMap<>();
  private final Map<Inlay<?>, Hover.Content> hints = new LinkedHashMap<>();

  EditorMarks(Editor editor, IntFunction<CompletableFuture<String>> costsOfLine, Threads threads) {
    this.editor = editor;
    this.costsOfLine = costsOfLine;
    document = editor.getDocument();
    markup = editor.getMarkupModel();
    hover = new Hover(editor, this::contentAt, threads);
  }

  void show(FileMarks marks) {
    if (editor.isDisposed()) {
      return;
    }
    erase();
    marks.gutters().stream().filter(mark -> hasLine(mark.line())).forEach(this::addGutter);
    marks.hints().stream().filter(mark -> hasLine(mark.line())).forEach(this::addHint);
    marks.problems().stream().filter(mark -> hasLine(mark.line())).forEach(this::addProblem);
  }

  /** Lines count from 0. */
  void highlight(List<Integer> lines) {
    if (editor.isDisposed()) {
      return;
    }
    highlights.forEach(RangeHighlighter::dispose);
    highlights.clear();
    for (int line : lines) {
      if (hasLine(line)) {
        highlights.add(
            markup.addLineHighlighter(
                EditorColors.SEARCH_RESULT_ATTRIBUTES, line, HighlighterLayer.SELECTION - 1));
      }
    }
  }

  void close() {
    hover.close();
    if (!editor.isDisposed()) {
      highlight(List.of());
      erase();
    }
  }

  private void erase() {
    gutters.forEach(RangeHighlighter::dispose);
    problems.keySet().forEach(RangeHighlighter::dispose);
    hints.keySet().forEach(Disposer::dispose);
    gutters.clear();
    problems.clear();
    hints.clear();
  }

  private boolean hasLine(int line) {
    return line >= 0 && line < document.getLineCount();
  }

  private void addGutter(FileMarks.Gutter gutter) {
    RangeHighlighter mark =
        markup.addLineHighlighter(null, gutter.line(), HighlighterLayer.ADDITIONAL_SYNTAX);
    mark.setGutterIconRenderer(new GutterIcon(gutter));
    gutters.add(mark);
  }

  private void addHint(FileMarks.Hint hint) {
    int end = document.getLineEndOffset(hint.line());
    Inlay<?> inlay =
        editor.getInlayModel().addAfterLineEndElement(end, false, new HintRenderer(hint.text()));
    if (inlay != null) {
      hints.put(inlay, () -> costsAt(inlay));
    }
  }

  private CompletableFuture<String> costsAt(Inlay<?> inlay) {
    return inlay.isValid()
        ? costsOfLine.apply(document.getLineNumber(inlay.getOffset()))
        : CompletableFuture.completedFuture("");
  }

  private void addProblem(FileMarks.Problem problem) {
    int lineStart = document.getLineStartOffset(problem.line());
    int length = document.getLineEndOffset(problem.line()) - lineStart;
    int start = Math.max(problem.startColumn(), 0);
    int end = Math.min(problem.endColumn(), length);
    if (start >= end) {
      // An empty range could be neither seen nor pointed at.
      start = 0;
      end = length;
    }
    TextAttributesKey look =
        switch (problem.severity()) {
          case ERROR -> CodeInsightColors.ERRORS_ATTRIBUTES;
          case WARNING -> CodeInsightColors.WARNINGS_ATTRIBUTES;
          case INFO -> CodeInsightColors.WEAK_WARNING_ATTRIBUTES;
        };
    RangeHighlighter mark =
        markup.addRangeHighlighter(
            look,
            lineStart + start,
            lineStart + end,
            HighlighterLayer.WARNING,
            HighlighterTargetArea.EXACT_RANGE);
    mark.setErrorStripeTooltip(problem.tooltipHtml());
    problems.put(mark, () -> CompletableFuture.completedFuture(problem.tooltipHtml()));
  }

  private Hover.Content contentAt(EditorMouseEvent event) {
    if (!event.isOverText()) {
      return hints.get(event.getInlay());
    }
    int offset = event.getOffset();
    for (var problem : problems.entrySet()) {
      RangeHighlighter range = problem.getKey();
      if (range.isValid() && range.getStartOffset() <= offset && offset <= range.getEndOffset()) {
        return problem.getValue();
      }
    }
    return null;
  }
}
