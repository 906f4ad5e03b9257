import type { ClassesParams, SnapshotInfo } from "../../../protocol/generated/messages.js";
import { element, setOptions } from "../dom.js";
import { formatTime } from "../figures.js";
import { printable } from "../text.js";

/** Which snapshot is shown, and which it is compared with. */
export class SnapshotChoice {
  private readonly shown = element("select", { "aria-label": "Snapshot", title: "The snapshot to show" });
  private readonly other = element("select", { "aria-label": "Compare with", title: "A snapshot to compare with" });
  readonly element = element("div", { class: "snapshot-choice" }, this.shown, this.other);

  constructor(onChange: () => void) {
    this.element.addEventListener("change", onChange);
  }

  get params(): Pick<ClassesParams, "snapshot" | "against"> {
    return { snapshot: Number(this.shown.value) || undefined, against: Number(this.other.value) || undefined };
  }

  /** Goes back to the latest, compared with none. */
  reset(): void {
    this.shown.value = this.other.value = "";
  }

  /** New ones go last, so that an open list does not move under the pointer. */
  show(snapshots: SnapshotInfo[]): void {
    const options = (prefix: string) =>
      snapshots.map((snapshot) => ({ value: String(snapshot.number), text: prefix + nameOf(snapshot) }));
    const latest = snapshots.at(-1);
    const following = { value: "", text: latest ? `Latest: ${nameOf(latest)}` : "Latest" };
    setOptions(this.shown, [following, ...options("")], this.shown.value);
    setOptions(this.other, [{ value: "", text: "Compare with…" }, ...options("vs. ")], this.other.value);
    this.other.hidden = snapshots.length < 2;
  }
}

function nameOf({ number, label, time_ms }: SnapshotInfo): string {
  return `#${number} ${printable(label)} at ${formatTime(time_ms)}`;
}
