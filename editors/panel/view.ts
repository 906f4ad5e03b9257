// What a tab of the panel is. A new view implements this and joins the list in panel.ts.

import type { Query, RunInfo } from "../../protocol/generated/messages.js";
import type { Host } from "./host.js";

export interface ViewContext {
  host: Host;
  /** The view could not be loaded. */
  onError: (error: unknown) => void;
}

export interface ViewInput {
  run: RunInfo;
  query: Query;
}

export interface View {
  readonly title: string;
  readonly element: HTMLElement;
  /** What the toolbar's text box does in this view. */
  readonly searchLabel: string;
  /** Pulls what is on screen. Called on the visible view alone, whenever the run or the query changes. */
  show(input: ViewInput): void;
  /** Takes the keyboard, on the next match where the view has that notion. */
  enter(): void;
}

/** Zoom and selection carry over to another run of the same test, and mean nothing in that of another. */
export function isSameSubject(before: ViewInput | undefined, after: ViewInput): boolean {
  return before?.run.title === after.run.title;
}
