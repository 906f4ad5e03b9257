// What a tab of the details is.

import type { RunInfo } from "../../../protocol/generated/messages.js";
import type { Tab } from "../tabs.js";
import type { Subject, ViewInput } from "../view.js";

export interface DetailsPage extends Tab {
  /** Whether it has something to say in this run about a function, a type, or (with neither) the whole profile. */
  isOffered(run: RunInfo, about: "function" | "type" | "all"): boolean;
  show(input: ViewInput, subject: Subject | undefined): void;
  enter(): void;
}
