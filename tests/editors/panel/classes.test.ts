// The Classes view against sample replies: long tables, odd names, failures and the keyboard. Writes build/screenshots.

import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { ClassesParams, ClassRow, ClassTable, Instance, RunInfo } from "../../../protocol/generated/messages.js";
import { eventually, expectText } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { knowsAll, sampleRun } from "./samples.js";
import { type Replies, type Stage, useStage } from "./stage.js";

const markup = "<img src=x>\u202e";
const shownMarkup = "<img src=x>\uFFFD";
const classCount = 2000;

function liveRun(changes: Partial<RunInfo> = {}): RunInfo {
  const knows = { ...knowsAll, snapshots: true, instances: true };
  const actions = [{ control: "snapshot", label: "Snapshot", description: "" }];
  return sampleRun({ state: "running", result: undefined, test: undefined, knows, actions, ...changes });
}

/** The first class is traced, and has the odd name. */
function classes({ offset = 0, limit = 0, snapshot = 2, against }: ClassesParams): ClassTable {
  const change = against === undefined ? {} : { count_change: -3, bytes_change: -96 };
  const rowOf = (index: number): ClassRow => {
    const name = index === 0 ? markup : `Class${index}`;
    const figures = { count: snapshot * 10, bytes: snapshot * 320, accumulated_count: 4, accumulated_bytes: 128 };
    return { key: name, name, label: name, module: "dart:core", is_traced: index === 0, ...figures, ...change };
  };
  const rows = Array.from({ length: Math.min(limit, classCount - offset) }, (_, index) => rowOf(offset + index));
  const snapshots = [1, 2].map((number) => ({ number, time_ms: number * 1500, label: "GC", is_collected: true }));
  return { snapshots, snapshot, rows, row_count: classCount, count: 40_000, bytes: 1_280_000, ...change };
}

function node(id: string): Instance {
  const next = { id: `${id}+`, type: "Node", text: "" };
  return {
    value: { id, type: "Node", text: "" },
    bytes: 32,
    members: [
      { name: markup, value: { type: markup, text: id } },
      { name: "next", value: next },
    ],
    member_count: 2,
    retaining_path: [{ holder: next, through: "previous", source: { file: "/src/node.dart", line: 4 } }],
    path_length: 31,
    root: "static fields table",
  };
}

const replies: Replies = {
  "heaplight/classes": classes,
  "heaplight/instances": ({ limit }) => ({
    instances: Array.from({ length: limit ?? 0 }, (_, index) => node(`n${index}`).value),
    count: 1000,
  }),
  "heaplight/instance": ({ id }) => node(id),
};

describe("the Classes view", needs(tools.chromium), () => {
  const openStage = useStage();

  async function open(others: Replies = {}, viewport = { width: 760, height: 700 }): Promise<Stage> {
    const stage = await openStage([liveRun()], { ...replies, ...others }, { viewport });
    await stage.expectTab("Classes");
    return stage;
  }

  it("offers the first snapshot, and shows it once it is taken", async () => {
    const none = { snapshots: [], rows: [], row_count: 0, count: 0, bytes: 0 };
    let isTaken = false;
    const stage = await open({
      "heaplight/classes": (params) => (isTaken ? classes(params) : none),
      "heaplight/control": ({ control }) => ((isTaken = control === "snapshot"), liveRun()),
    });
    await stage.button("Take a Snapshot").click();
    await eventually(() => assert.ok(isTaken));
    await stage.update(liveRun({ revision: 2 }));
    await expectText(stage.rows("Classes").first(), `${shownMarkup} dart:core 20 640 B 4 128 B allocations`);
    await expectText(stage.rows("Classes").nth(1), "Class1 dart:core 20 640 B +4 +128 B net change");
    await stage.press("End");
    await expectText(stage.selectedRow("Classes"), /^Class1999 /);
  });

  it("compares two snapshots by their change, and forgets them in another run", async () => {
    let asked: ClassesParams | undefined;
    const stage = await open({ "heaplight/classes": (params) => classes((asked = params)) });
    await stage.root.getByRole("combobox", { name: "Snapshot" }).selectOption("1");
    await stage.root.getByRole("combobox", { name: "Compare with" }).selectOption("2");
    await expectText(stage.rows("Classes").first(), / 10 320 B −3 −96 B 4 128 B /);
    await stage.root.getByText("2,000 classes · 40,000 objects (−3) · 1.3 MB (−96 B)").waitFor();
    assert.equal(asked?.sort, "bytes_change");
    await stage.screenshot("classes-compared");
    await stage.update(liveRun({ run: "2" }));
    await expectText(stage.rows("Classes").first(), / 20 640 B 4 128 B /);
    assert.equal(asked.sort, "bytes");
  });

  it("goes from a class through its objects to the source and back, by keyboard", async () => {
    const stage = await open({}, { width: 1200, height: 300 });
    await stage.selectRow("Classes", "Class1");
    await stage.press("Enter");
    await expectText(stage.selectedRow("Instances"), "#1 Node");
    await stage.press("ArrowDown", "Enter");
    await expectText(stage.selectedRow("Fields"), `${shownMarkup} ${shownMarkup} n1`);
    await expectText(stage.table("Retaining Path"), /previous Node node\.dart:4 … 30 more root static fields table$/);
    await stage.screenshot("classes-low");
    await stage.press("ArrowDown", "ArrowRight");
    await expectText(stage.selectedRow("Fields"), / n1\+$/);
    await stage.press("Tab", "Home", "s");
    await stage.expectOpened("/src/node.dart:4 focus");
    await stage.press("Backspace");
    await expectText(stage.selectedRow("Fields"), "next Node");
    await stage.press("ArrowLeft");
    await expectText(stage.selectedRow("Instances"), "#2 Node");
    await stage.button("Show More").click();
    await expectText(stage.table("Instances"), /^Instances 1,000 in all/);
    await stage.press("Escape", "ArrowUp");
    await expectText(stage.selectedRow("Classes"), /^<img/);
  });

  it("says why the program does not answer, and when it has ended", async () => {
    const refuse = (cause: string) => () => Promise.reject(new Error(cause));
    const stage = await open({
      "heaplight/instance": refuse("The object has been collected."),
      "heaplight/trace": refuse("The profiler is off."),
    });
    await stage.selectRow("Classes", "Class1");
    await stage.press("t");
    await expectText(stage.notes, /The profiler is off/);
    await stage.selectedRow("Classes").getByRole("checkbox", { checked: false }).waitFor();
    await stage.button("Instances").click();
    await stage.rows("Instances").first().click();
    await expectText(stage.region("Instances"), /The object has been collected/);
    await stage.update(liveRun({ revision: 2, state: "finished", actions: [] }));
    await expectText(stage.region("Instances"), /Instances need the running program/);
    await stage.selectedRow("Classes").getByRole("checkbox").waitFor({ state: "hidden" });
  });
});
