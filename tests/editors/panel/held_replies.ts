import { setImmediate } from "node:timers/promises";

import type { Calls, Host, Notice } from "../../../editors/panel/host.js";

interface HeldRequest {
  method: keyof Calls;
  params: unknown;
  signal: AbortSignal | undefined;
  settle: (outcome: object) => void;
}

/** A host whose replies come when, and in the order that, the test says. */
export class HeldReplies implements Pick<Host, "request" | "onNotification"> {
  readonly requests: HeldRequest[] = [];
  notify: (notice: Notice) => void = () => undefined;

  request(method: keyof Calls, params: unknown, signal?: AbortSignal): Promise<never> {
    return new Promise((resolve, reject) => {
      const settle = (outcome: object) => (outcome instanceof Error ? reject(outcome) : resolve(outcome as never));
      this.requests.push({ method, params, signal, settle });
    });
  }

  onNotification(listener: (notice: Notice) => void): void {
    this.notify = listener;
  }

  /** Answers a request, with a failure if `outcome` is an error, and lets its effects run. */
  async reply(index: number, outcome: object): Promise<void> {
    const request = this.requests[index];
    if (!request) throw new Error(`There was no request number ${index}.`);
    request.settle(outcome);
    await setImmediate();
  }
}
