import type { RunInfo } from "../../../protocol/generated/messages.js";
import type { View, ViewContext, ViewInput } from "../view.js";
import { typeColumns } from "./columns.js";
import { ListTable, typeRows } from "./list_table.js";

export function typesTable(context: ViewContext, title: string, selectsFirst: boolean): ListTable<"heaplight/types"> {
  const options = { noun: "Type", columns: typeColumns, rowsOf: typeRows, title, selectsFirst };
  return new ListTable(context, { ...options, method: "heaplight/types", sort: "total" });
}

export class TypesView implements View {
  readonly title = "Types";
  readonly searchLabel = "Filter types";
  readonly hint = "Select a type to see where it is allocated.";
  readonly wantsDetails = true;
  readonly element: HTMLElement;
  private readonly table: ListTable<"heaplight/types">;

  constructor(private readonly context: ViewContext) {
    this.table = typesTable(context, this.title, true);
    this.element = this.table.element;
  }

  isOffered(run: RunInfo): boolean {
    return (run.knows?.types ?? false) && this.context.abilities.answers("heaplight/types");
  }

  show(input: ViewInput): void {
    this.table.show(input);
  }

  reveal(name: string): Promise<boolean> {
    return this.table.reveal((type) => type.name === name);
  }

  enter(): void {
    this.table.enter();
  }
}
