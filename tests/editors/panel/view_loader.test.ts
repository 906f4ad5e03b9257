import assert from "node:assert/strict";
import { test } from "node:test";

import { messageOf } from "../../../editors/panel/text.js";
import { ViewLoader } from "../../../editors/panel/view_loader.js";
import { HeldReplies } from "./held_replies.js";

function setUp() {
  const host = new HeldReplies();
  const shown: string[] = [];
  const loader = new ViewLoader<"heaplight/flame">(
    host,
    (flame) => shown.push(flame.metric),
    (error) => shown.push(messageOf(error)),
  );
  const load = (filter: string, revision: number) =>
    loader.load("heaplight/flame", { run: "1", query: { filter } }, revision);
  return { host, shown, load };
}

test("a late reply to an earlier question is cancelled and never shown", async () => {
  const { host, shown, load } = setUp();
  load("a", 1);
  load("ab", 1);
  load("abc", 1);
  await host.reply(2, { metric: "newest" });
  await host.reply(1, { metric: "stale" });
  await host.reply(0, new Error("cancelled"));
  assert.deepEqual(shown, ["newest"]);
  assert.deepEqual(
    host.requests.map((request) => request.signal?.aborted),
    [true, true, false],
  );
});

test("a run that outgrows the replies is still drawn, with one request at a time", async () => {
  const { host, shown, load } = setUp();
  for (let revision = 1; revision <= 50; revision++) load("", revision);
  assert.equal(host.requests.length, 1);
  await host.reply(0, { metric: "first" });
  await host.reply(1, { metric: "last" });
  load("", 50);
  assert.deepEqual(shown, ["first", "last"]);
  assert.equal(host.requests.length, 2);
});

test("a question that failed can be asked again", async () => {
  const { host, shown, load } = setUp();
  load("", 1);
  await host.reply(0, new Error("failed"));
  load("", 1);
  await host.reply(1, { metric: "answered" });
  assert.deepEqual(shown, ["failed", "answered"]);
});
