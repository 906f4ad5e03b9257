// `heaplight view` as a command and as a server. Every request goes to a server that the test started.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, describe, it } from "node:test";

import type { MethodList, RunList } from "../../../protocol/generated/messages.js";
import { eventually } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { post, send } from "./http.js";
import { Installation, interrupt, type Outcome } from "./installation.js";
import { shop } from "./profiles.js";

function assertRefused({ status, output, errors }: Outcome, message: RegExp): void {
  assert.match(errors, message);
  assert.deepEqual({ status, output }, { status: 2, output: "" });
}

describe("heaplight view", needs(tools.heaplight), () => {
  let installed: Installation;
  let url: URL;
  let run: string;

  before(async () => {
    installed = await Installation.withPanel();
    installed.write("shop.folded", shop);
    ({ url } = await installed.view(["shop.folded", "--no-browser"]));
    run = (JSON.parse((await post(url, "runs", {})).body) as RunList).runs[0]?.run ?? "";
  });

  after(() => installed.remove());

  it("serves the panel at /ui/ on loopback, under a strict policy", async () => {
    assert.match(url.href, /^http:\/\/127\.0\.0\.1:\d+\/ui\/$/);
    for (const path of ["/", "/ui"]) assert.equal((await send(url, path)).headers.location, "/ui/");
    const { status, headers, body } = await send(url, "/ui/?from=bookmark");
    assert.equal(status, 200);
    assert.match(body, /<title>Heaplight/);
    assert.match(String(headers["content-security-policy"]), /^default-src 'none';.* frame-ancestors 'none'/);
    assert.doesNotMatch(String(headers["content-security-policy"]), /'unsafe-/);
    assert.equal((await send(url, "/ui/", { method: "HEAD" })).headers["content-length"], headers["content-length"]);
  });

  it("gives each of many requests at once its own reply", async () => {
    const filters = Array.from({ length: 40 }, (_, index) => (index % 2 ? "render" : "load_settings"));
    const replies = await Promise.all(filters.map((filter) => post(url, "methods", { run, query: { filter } })));
    assert.deepEqual(
      replies.map(({ body }) => (JSON.parse(body) as MethodList).rows[0]?.name),
      filters,
    );
  });

  it("passes on what the daemon finds wrong with a request", async () => {
    const { status, body } = await post(url, "flame", { run, query: { metric: "joy" } });
    assert.equal(status, 422);
    assert.match(body, /no metric `joy`\. Use one of/);
  });

  it("answers under loopback's names on any port, and under no other", async () => {
    const statusAs = async (host: string) => (await send(url, "/ui/", { headers: { host } })).status;
    for (const host of ["localhost:8000", "LOCALHOST", "[::1]:1"]) assert.equal(await statusAs(host), 200, host);
    for (const host of ["rebound.test", "localhost.test:80", "127.0.0.1.test", "localhost:80@a.test", "0.0.0.0"]) {
      assert.equal(await statusAs(host), 403, host);
      assert.equal((await post(url, "runs", {}, { host, origin: `http://${host}` })).status, 403, host);
    }
  });

  it("answers no other origin, and no form", async () => {
    assert.equal((await post(url, "runs", {}, { origin: url.origin })).status, 200);
    for (const origin of ["http://other.test", "null", "http://127.0.0.1:1", `${url.origin}.test`]) {
      const { status, headers } = await post(url, "runs", {}, { origin });
      assert.deepEqual([status, headers["access-control-allow-origin"]], [403, undefined], origin);
    }
    assert.equal((await post(url, "runs", {}, { "Content-Type": "text/plain" })).status, 415);
    assert.equal((await send(url, "/api/runs")).status, 405);
  });

  it("runs nothing, and opens and serves no other file", async () => {
    const path = installed.write("other.folded", "secret 1\n");
    for (const method of ["open", "tests", "stop", "control", "../workspace/executeCommand", "../exit"]) {
      assert.equal((await post(url, method, { path, run })).status, 403, method);
    }
    for (const page of ["/ui/export.html", "/ui/../../../other.folded", "/ui/%2e%2e/other.folded", path]) {
      assert.equal((await send(url, page)).status, 404, page);
    }
    assert.equal((JSON.parse((await post(url, "runs", {})).body) as RunList).runs.length, 1);
  });

  it("refuses what is too large, too deep or not HTTP, and goes on", async () => {
    assert.equal((await post(url, "runs", { padding: "x".repeat(5 << 20) })).status, 413);
    assert.equal((await send(url, "/ui/", { headers: { cookie: "x".repeat(100_000) } })).status, 431);
    const deep = `{"a":${"[".repeat(200_000)}${"]".repeat(200_000)}}`;
    for (const body of [deep, "[]", "{", ""]) assert.equal((await post(url, "runs", body)).status, 400);
    assert.match(await text(connect(Number(url.port), url.hostname).end("hello\r\n\r\n")), /^HTTP\/1\.1 400/);
    assert.equal((await post(url, "runs", {})).status, 200);
  });

  it("says what is wrong before it serves anything", async () => {
    const view = (...args: string[]) => installed.run("view", "--no-browser", ...args);
    installed.write("empty", "");
    assertRefused(await view("missing.pprof"), /missing\.pprof/);
    assertRefused(await view("empty"), /empty/);
    assertRefused(await view("shop.folded", "--metric", "joy"), /no metric `joy`\.\nUse one of/);
    assertRefused(await view("shop.folded", "--http", `:${url.port}`), /Another program is listening.*\nChoose/);
    assertRefused(await view("shop.folded", "--http", ":70000"), /not an address/);
    assertRefused(await view("shop.folded", "--http", `0.0.0.0:${url.port}`), /loopback only.*\n.*ssh -L \d+:/);
  });

  it("ends at Ctrl-C with a connection open, and leaves its port free", async () => {
    const first = await installed.view(["shop.folded"]);
    const idle = connect(Number(first.url.port), first.url.hostname).on("error", () => undefined);
    await send(first.url, "/ui/");
    const { status, errors } = await interrupt(first);
    idle.destroy();
    assert.equal(status, 0);
    assert.match(errors, /No browser was found/);
    const second = await installed.view(["shop.folded", `-http=localhost:${first.url.port}`, "--no-browser"]);
    assert.equal(second.url.href, first.url.href);
  });

  it("downloads a URL once, and can be stopped while one does not answer", async (context) => {
    const asked: (string | undefined)[] = [];
    const source = createServer((request, response) => {
      asked.push(request.url);
      if (request.url === "/heap") response.end(shop);
    }).listen(0, "127.0.0.1");
    context.after(() => source.close());
    await once(source, "listening");
    const origin = `http://127.0.0.1:${(source.address() as AddressInfo).port}`;

    const server = await installed.view([`${origin}/heap`, "--no-browser"]);
    assert.match((await post(server.url, "methods", { run })).body, /copy_header/);
    const waiting = installed.start(["view", `${origin}/silent`, "--no-browser"]);
    await eventually(() => assert.deepEqual(asked, ["/heap", "/silent"]));
    assert.equal((await interrupt(waiting)).status, 130);
  });

  it("starts $BROWSER without a shell, and leaves it running with nothing of its own", async (context) => {
    const log = join(installed.folder, "browser.log");
    const script = `#!/bin/sh\nprintf '%s\\n' $$ "$@" > '${log}'\nexec /bin/sleep 600\n`;
    const browser = installed.write("browser", script, 0o755);
    const server = await installed.view(["shop.folded"], { BROWSER: `missing:${browser} --app=%s $(true) >out` });
    const [pid = "", ...args] = await eventually(() => {
      assert.match(readFileSync(log, "utf8"), />out\n/);
      return readFileSync(log, "utf8").trim().split("\n");
    });
    context.after(() => process.kill(Number(pid)));
    assert.deepEqual(args, [`--app=${server.url.href}`, "$(true)", ">out"]);
    await interrupt(server);
    await eventually(() => assert.deepEqual(readdirSync(`/proc/${pid}/fd`), ["0", "1", "2"]));
    const session = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ")[5];
    assert.equal(session, pid);
  });

  it("says how to get the panel when it is not installed", async (context) => {
    const bare = new Installation();
    context.after(() => bare.remove());
    const profile = bare.write("shop.folded", shop);
    assertRefused(await bare.run("view", profile), /is not installed.*\n.*dev build/);
    assertRefused(await bare.run("export", profile, "--format", "html", "-o", "shop.html"), /is not installed/);
    assert.ok(!existsSync(join(bare.folder, "shop.html")));
  });
});
