// One file's run in a daemon that forgets runs: the older ones to make room, and all when it restarts.

import type { Requests, RunInfo } from "../../../protocol/generated/messages.js";

type Request = <Method extends keyof Requests>(
  method: Method,
  params: Requests[Method]["params"],
) => Promise<Requests[Method]["result"]>;

export class StoredRun {
  private opened: Promise<RunInfo> | undefined;

  constructor(
    private readonly path: string,
    private readonly request: Request,
  ) {}

  /** Opens the file unless it is open. After a failure, the next call tries again. */
  info(): Promise<RunInfo> {
    this.opened ??= this.request("heaplight/open", { path: this.path }).catch((error: unknown) => {
      this.forget();
      throw error;
    });
    return this.opened;
  }

  /** Calls `ask` with the run's id, and again with a new one if the daemon has dropped that. */
  async use<Result>(ask: (run: string) => Promise<Result>): Promise<Result> {
    const opened = this.info();
    const { run } = await opened;
    try {
      return await ask(run);
    } catch (error) {
      const { runs } = await this.request("heaplight/runs", undefined);
      if (runs.some((known) => known.run === run)) throw error;
      if (this.opened === opened) this.forget();
      return ask((await this.info()).run);
    }
  }

  /** The file or the daemon is not the same any more. */
  forget(): void {
    this.opened = undefined;
  }
}
