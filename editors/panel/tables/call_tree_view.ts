import { actionButton, attachMenu, Checkbox } from "../controls.js";
import { element } from "../dom.js";
import type { TableSetting } from "../host.js";
import type { View, ViewContext, ViewInput } from "../view.js";
import { TreeTable } from "./tree_table.js";

type Flag = Exclude<TableSetting, "sort" | "hide_below_percent">;

export class CallTreeView implements View {
  readonly title = "Call Tree";
  readonly searchLabel = "Filter functions";
  readonly hint = "Double-click a row, or press Enter, to open its source.";
  readonly element: HTMLElement;
  private readonly tree: TreeTable;
  /** The settings outlast the panel and sit in a menu, so those in force are said beside it. */
  private readonly inForce = element("span", { class: "strip-remark" });
  private input: ViewInput | undefined;

  constructor(private readonly context: ViewContext) {
    const { abilities } = context;
    this.tree = new TreeTable(context, this.title);
    const tooltip = "Follow the largest callee from the selected row (H)";
    const expand = actionButton("hot", "Expand Hot Path", () => this.tree.expandHotPath(), tooltip);
    expand.hidden = !abilities.sets("hot_path");
    this.tree.element.addEventListener("keydown", (event) => {
      if (event.key === "h" && !event.ctrlKey && !event.metaKey && !expand.hidden) this.tree.expandHotPath();
    });
    const mark = this.checkbox("hot_path", "Show Hot Path", "Mark the rows of the hot path");

    const settings = [
      this.checkbox("invert", "Invert", "Start from the functions that allocate, and open towards their callers"),
      this.checkbox("fold_recursion", "Fold Recursion", "Merge a recursive call into the earlier call of its function"),
      this.thresholdField(),
    ];
    const opener = actionButton("settings", "Presentation", () => undefined);
    opener.hidden = settings.every((setting) => setting.hidden);
    const menu = attachMenu(opener, "Presentation", () => settings);
    const strip = element("div", { class: "view-strip" }, expand, mark, this.inForce, opener, menu);
    strip.hidden = expand.hidden && opener.hidden;
    this.element = element("div", { class: "view" }, strip, this.tree.element);
  }

  isOffered(): boolean {
    return this.context.abilities.answers("heaplight/tree");
  }

  show(input: ViewInput): void {
    this.input = input;
    const shape = {
      invert: this.isOn("invert"),
      fold_recursion: this.isOn("fold_recursion"),
      hide_below_percent: this.threshold,
      show_hot_path: this.isOn("hot_path"),
    };
    const remarks = [
      shape.invert && "Inverted",
      shape.fold_recursion && "Recursion folded",
      shape.hide_below_percent && `Below ${shape.hide_below_percent}% hidden`,
    ];
    this.inForce.textContent = remarks.filter(Boolean).join(" · ");
    this.tree.show(input, { method: "heaplight/tree", ...shape });
  }

  enter(): void {
    this.tree.enter();
  }

  /** Undefined when off, so that a host is never sent a parameter that it does not take. */
  private isOn(flag: Flag): true | undefined {
    const { abilities, choices } = this.context;
    return abilities.sets(flag) && choices.flag(`tree.${flag}`) ? true : undefined;
  }

  private get threshold(): number | undefined {
    const percent = Number(this.context.choices.text("tree.hide_below_percent"));
    return this.context.abilities.sets("hide_below_percent") && percent > 0 ? Math.min(percent, 100) : undefined;
  }

  private change(setting: TableSetting, value: string | boolean): void {
    this.context.choices.set(`tree.${setting}`, value);
    if (this.input) this.show(this.input);
  }

  private checkbox(flag: Flag, label: string, tooltip: string): HTMLElement {
    const checkbox = new Checkbox(label, tooltip, (isOn) => this.change(flag, isOn));
    checkbox.isChecked = this.isOn(flag) ?? false;
    checkbox.element.hidden = !this.context.abilities.sets(flag);
    return checkbox.element;
  }

  private thresholdField(): HTMLElement {
    const input = element("input", { type: "number", min: "0", max: "100", step: "any" });
    input.value = String(this.threshold ?? 0);
    input.addEventListener("input", () => this.change("hide_below_percent", input.value));
    const field = element("label", { class: "menu-field" }, "Hide below", input, "%");
    field.hidden = !this.context.abilities.sets("hide_below_percent");
    return field;
  }
}
