// Tab completion, typed into real shells on a terminal.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, describe, it } from "node:test";

import { patienceMs } from "../editors/support/eventually.js";
import { needs, tools } from "../editors/support/tools.js";

/** What is typed before a tab, and the words that it becomes. */
const cases = {
  rep: "report",
  "report x --hot": "report|x|--hot-path",
  "report x --view disa": "report|x|--view|disasm",
  "report x --view=disa": "report|x|--view=disasm",
  "report --metric pe": "report|--metric|peak_space",
  "export x --format sp": "export|x|--format|speedscope",
  "view x --baseline pin": "view|x|--baseline|pinned",
  "report --json fir": "report|--json|first one.run",
  "merge -o x y z fir": "merge|-o|x|y|z|first one.run",
  "test --output=fir": "test|--output=first one.run",
  "test --cwd f": "test|--cwd|folder/",
  "test folder/in": "test|folder/inner.cpp",
  "test --name fir": "test|--name|fir",
  "run -- heapl": "run|--|heaplight",
  "run -- cat --view fir": "run|--|cat|--view|first one.run",
  "completion z": "completion|zsh",
};

const shells = [
  { name: "bash", start: "bash --norc", load: "source <(heaplight completion bash)", needed: [] },
  {
    name: "zsh",
    start: "zsh -f",
    load: "bindkey -e; unsetopt auto_remove_slash; autoload compinit; compinit -u -D; source <(heaplight completion zsh)",
    needed: [tools.zsh],
  },
  { name: "fish", start: "fish --no-config", load: "heaplight completion fish | source", needed: [tools.fish] },
];

const scratch = mkdtempSync(join(tmpdir(), "heaplight-completion-"));
after(() => rmSync(scratch, { recursive: true }));
mkdirSync(join(scratch, "folder"));
for (const file of ["first one.run", "folder/inner.cpp"]) writeFileSync(join(scratch, file), "");

for (const { name, start, load, needed } of shells) {
  describe(name, needs(tools.heaplight, tools.script, ...needed), () => {
    it("completes commands, flags, their values and files", () => {
      const log = `log.${name}`;
      // Ctrl-A and Ctrl-E go to the line's start and end, to print its words instead of running it.
      const lines = Object.keys(cases).map((typed) => `heaplight ${typed}\t\x01printf '%s|' \x05 END >>${log}`);
      execFileSync(tools.script.path, ["--quiet", "--command", start, "/dev/null"], {
        cwd: scratch,
        env: { HOME: scratch, TERM: "vt100", PATH: [dirname(tools.heaplight.path), process.env.PATH].join(delimiter) },
        input: [load, ...lines, "exit", ""].join("\n"),
        timeout: patienceMs,
      });
      const completed = readFileSync(join(scratch, log), "utf8").split("|END|");
      assert.deepEqual(completed, [...Object.values(cases).map((words) => `heaplight|${words}`), ""]);
    });
  });
}
