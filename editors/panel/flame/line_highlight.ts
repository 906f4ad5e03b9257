import type { Host } from "../host.js";
import type { ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { type Block, idOf, isFold } from "./layout.js";

/** Has the editor mark the lines of the block that the user points at. */
export class LineHighlight {
  private readonly loader: ViewLoader<"heaplight/nodeLines">;
  private isShown = false;

  constructor(private readonly host: Host) {
    this.loader = new ViewLoader(
      host,
      ({ lines }) => {
        this.isShown = true;
        host.highlightLines?.(lines);
      },
      // Pointing is no request of the user's, so its failure is not worth a word.
      () => this.hide(),
    );
  }

  show(block: Block | undefined, input: ViewInput | undefined): void {
    if (!this.host.highlightLines) return;
    if (block?.parent && !block.node.is_remainder && !isFold(block) && input) {
      const { run, query } = input;
      this.loader.load("heaplight/nodeLines", { run: run.run, query, path: idOf(block) }, run.revision);
    } else {
      this.loader.reset();
      this.hide();
    }
  }

  private hide(): void {
    if (this.isShown) this.host.highlightLines?.([]);
    this.isShown = false;
  }
}
