import type { Calls, Host } from "./host.js";

interface Ask<Method extends keyof Calls> {
  method: Method;
  params: Calls[Method]["params"];
  /** The method and parameters as text, for comparing. */
  question: string;
  revision: number;
}

/**
 * Keeps one view up to date, with at most one wanted request under way.
 *
 * A different question abandons the pending one, so a stale reply is never shown. The same question about a newer
 * revision waits its turn instead: a run that grows faster than the daemon answers must still be drawn.
 */
export class ViewLoader<Method extends keyof Calls> {
  private wanted: Ask<Method> | undefined;
  private pending: AbortController | undefined;

  constructor(
    private readonly host: Pick<Host, "request">,
    private readonly onResult: (result: Calls[Method]["result"], params: Calls[Method]["params"]) => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  load(method: Method, params: Calls[Method]["params"], revision: number): void {
    const ask = { method, params, revision, question: JSON.stringify([method, params]) };
    const isSameQuestion = ask.question === this.wanted?.question;
    if (isSameQuestion && revision === this.wanted?.revision) return;
    this.wanted = ask;
    if (!isSameQuestion || !this.pending) void this.send(ask);
  }

  /** Drops the pending reply, and makes the next `load` ask whatever was asked before. */
  reset(): void {
    this.pending?.abort();
    this.pending = undefined;
    this.wanted = undefined;
  }

  private async send(ask: Ask<Method>): Promise<void> {
    this.pending?.abort();
    const request = (this.pending = new AbortController());
    let result: Calls[Method]["result"];
    try {
      result = await this.host.request(ask.method, ask.params, request.signal);
    } catch (error) {
      if (request.signal.aborted) return;
      this.reset();
      this.onError(error);
      return;
    }
    if (request.signal.aborted) return;
    this.pending = undefined;
    if (this.wanted && this.wanted !== ask) void this.send(this.wanted);
    this.onResult(result, ask.params);
  }
}
