import type { Query, Requests } from "../../protocol/generated/messages.js";
import type { Host, TableSetting } from "./host.js";

/** What the host can do, with the defaults for all that it leaves unsaid. */
export class Abilities {
  constructor(private readonly host: Host) {}

  get runsTests(): boolean {
    return this.host.canRunTests ?? true;
  }

  get followsTests(): boolean {
    return this.runsTests && !this.host.showsOneRun;
  }

  get hasEditor(): boolean {
    return this.host.openSource !== undefined;
  }

  /** Whether parameters that `Answers` cannot name may be sent. */
  get hasDaemon(): boolean {
    return this.host.answers === undefined;
  }

  /** Without a daemon, only the details are of one type or function. */
  get narrowsViews(): boolean {
    return this.hasDaemon;
  }

  answers(method: keyof Requests): boolean {
    return this.host.answers?.requests?.includes(method) ?? true;
  }

  takes(part: keyof Query): boolean {
    return this.host.answers?.query.includes(part) ?? true;
  }

  sets(setting: TableSetting): boolean {
    return this.host.answers?.settings?.includes(setting) ?? true;
  }
}
