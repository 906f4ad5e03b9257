// What a tab of the panel is. A new view implements this and joins the list in workbench.ts.

import type { FunctionInfo, Query, RunInfo, SourceLine, TypeRow } from "../../protocol/generated/messages.js";
import type { Abilities } from "./abilities.js";
import type { Choices } from "./choices.js";
import type { Host, OpenMode } from "./host.js";

/** What is selected in a view, and what the details are about. */
export type Subject =
  | {
      frame: FunctionInfo;
      type?: undefined;
      /** The id of its node, where the view is of upright stacks. */
      path?: string[];
      /** Where the view is of lines. */
      line?: SourceLine;
    }
  | { frame?: undefined; type: TypeRow };

/** What every part of the panel works with. */
export interface Services {
  host: Host;
  abilities: Abilities;
  choices: Choices;
}

export interface ViewContext extends Services {
  /** The view could not be loaded. */
  onError: (error: unknown) => void;
  /** Called again when a reply brings new figures for the same subject. */
  onSelect: (subject: Subject | undefined) => void;
  /** Shows a function's source in the editor, or else in the details; and a type's back traces. */
  open: (subject: Subject, mode: OpenMode) => void;
}

export interface ViewInput {
  run: RunInfo;
  query: Query;
}

export interface View {
  readonly title: string;
  readonly element: HTMLElement;
  /** What the toolbar's text box does in this view. Undefined if it is not about stacks, and so has no use for that. */
  readonly searchLabel: string | undefined;
  /** The parts of the query that apply to it; all if absent. */
  readonly queryParts?: readonly (keyof Query)[];
  /** How to use the view, said while nothing is selected. */
  readonly hint: string;
  /** Its own button for what is selected. */
  readonly selectionAction?: HTMLElement;
  /** Whether the details are open until the user says otherwise. */
  readonly wantsDetails?: boolean;
  isOffered(run: RunInfo): boolean;
  /** Pulls what is on screen. Called on the visible view alone, whenever the run or the query changes. */
  show(input: ViewInput): void;
  /** Takes the keyboard, on the next match where the view has that notion. */
  enter(): void;
}

export function heeds(view: View, part: keyof Query): boolean {
  return view.queryParts?.includes(part) ?? true;
}

/** Zoom and selection carry over to another run of the same test, and mean nothing in that of another. */
export function isSameTest(before: ViewInput | undefined, after: ViewInput): boolean {
  return before?.run.title === after.run.title;
}
