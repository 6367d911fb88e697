// Debugging JSON and dumps, and what holds for any program.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import type { Writable } from "node:stream";
import { it } from "node:test";
import { Adapter } from "../support/adapter";
import {
  BADLY_WIRED,
  COLLATZ,
  edited,
  ENDLESS,
  FAULTY_DUMP,
  LAST_ODD,
  lineOf,
  WRITER,
} from "../support/programs";

it("a PHI shows its edge and its input, and an id can be watched and hovered", async (test) => {
  const adapter = await Adapter.open(test, { "a.mir": LAST_ODD.dump });
  const phi = lineOf(LAST_ODD.dump, "%3 = phi");
  await adapter.load({ program: "a.mir" });
  await adapter.breakAt("a.mir", { line: phi, condition: "%4 == 4" });
  assert.equal(await adapter.go("configurationDone"), `breakpoint at a.mir:${phi + 2}`);
  assert.deepEqual(await adapter.scope("PHIs"), { v3: "4 ← v8 on bb3 → bb1", v4: "4 ← v9 on bb3 → bb1" });
  assert.equal((await adapter.evaluate("v3 % 3")).result, "1");
  const hover = { context: "hover", source: { path: adapter.folder.path("a.mir") } };
  assert.equal((await adapter.evaluate("8", { ...hover, line: phi })).result, "v8 = 4");
  await assert.rejects(
    adapter.evaluate("6", { ...hover, line: lineOf(LAST_ODD.dump, "const 6") }),
    /no value/,
  );
  await assert.rejects(adapter.evaluate("v11"), /not been defined yet/);
});

it("JSON stops at the PHI that parts from its source, or from older MIR", async (test) => {
  const files = { "new.mir": BADLY_WIRED, "old.mir": LAST_ODD.dump, "a.hako": LAST_ODD.source };
  for (const [against, place, row] of [
    ["a.hako", /a\.hako:5$/, ["Variables", "last", /^0 \(but source: 1\)$/]],
    ["old.mir", /new\.mir:11$/, ["PHIs", "v3", /^0 \(but old: 1\) ← v3 on bb3 → bb1$/]],
  ] as const) {
    const adapter = await Adapter.open(test, files);
    await adapter.load({ program: "new.mir", against });
    assert.match(await adapter.go("configurationDone"), place);
    assert.match((await adapter.scope(row[0]))[row[1]] ?? "", row[2]);
  }
});

it("assignments in another order are no fault", async (test) => {
  const source =
    "static box Lib {\n f(a) {\n  local b = a - 3\n  b = b * 2\n  a = a + 1\n  return a + b\n }\n}\n";
  const dump =
    "define ? @Lib.f/1(? %0) {\nbb0:\n%6 = const 3\n%7 = %0 Sub %6\n%1 = const 1\n%2 = %0 Add %1\n%3 = const 2\n%4 = %7 Mul %3\n%5 = %2 Add %4\nret %5\n}\n";
  const adapter = await Adapter.open(test, { "a.mir": dump, "a.hako": source });
  await adapter.load({ program: "a.mir", against: "a.hako", function: "Lib.f", arguments: [5] });
  await adapter.breakAt("a.mir", { line: lineOf(dump, "%2 = ") });
  await adapter.go("configurationDone");
  assert.equal((await adapter.scope("Variables")).b, "2 (source: 4)");
});

it("a file on one line takes a breakpoint by its column", async (test) => {
  const line = JSON.stringify(JSON.parse(COLLATZ));
  const adapter = await Adapter.open(test, { "a.json": `\uFEFF${line}` });
  const column = line.lastIndexOf('{"op":"ret"') + 1;
  await adapter.load({ program: "a.json" });
  await adapter.breakAt("a.json", { line: 1, column });
  await adapter.go("configurationDone");
  assert.equal((await adapter.frame()).column, column);
});

it("an error or an SSA fault stops at its place, from where the run goes back or ends", async (test) => {
  const dividing = edited(LAST_ODD.dump, "%11 = const 3", "%11 = %3 Div %0");
  for (const [text, at, told] of [
    [dividing, "Div", /division by zero.*v0 is 0/s],
    [FAULTY_DUMP, "ret %5", /error\[.*v5/],
  ] as const) {
    const adapter = await Adapter.open(test, { "a.mir": text });
    await adapter.load({ program: "a.mir" });
    assert.equal(await adapter.go("configurationDone"), `exception at a.mir:${lineOf(text, at)}`);
    assert.match(adapter.printed.stderr, told);
    assert.match(await adapter.go("stepBack"), /^step/);
    assert.equal(await adapter.go("continue"), `exception at a.mir:${lineOf(text, at)}`);
    assert.equal(await adapter.go("continue"), "end");
    assert.equal(adapter.exitCode, 70);
  }
});

it("a program that does not end is heard, paused, and stepped back", async (test) => {
  const adapter = await Adapter.open(test, { "a.json": ENDLESS });
  await adapter.load({ program: "a.json" });
  await Promise.all([adapter.assertOutput("stdout", "so far so good\n"), adapter.configurationDoneRequest()]);
  await assert.rejects(adapter.stackTraceRequest({ threadId: 1 }), /is running/);
  assert.equal(await adapter.go("pause"), "pause at a.json:1");
  assert.equal(await adapter.go("stepBack"), "step at a.json:1");
  assert.equal(await adapter.go("reverseContinue"), "entry at a.json:1");
  assert.equal(await adapter.go("terminate"), "end");
});

it("a file is written only if that is allowed, and only once", async (test) => {
  for (const writeFiles of [false, true]) {
    const adapter = await Adapter.open(test, { "a.mir": WRITER });
    await adapter.load({ program: "a.mir", writeFiles });
    await adapter.breakAt("a.mir", { line: lineOf(WRITER, "ret void") });
    await adapter.go("configurationDone");
    assert.equal(existsSync(adapter.folder.path("written")), writeFiles);
    adapter.folder.write("written", "since");
    await adapter.go("reverseContinue");
    await adapter.go("continue");
    assert.equal(adapter.folder.read("written"), "since");
  }
});

it("the input and the clock are the same when they are read again", async (test) => {
  const text =
    "define ? @main() {\nbb0:\n%0 = call_extern env.now_ms()\n%1 = call_extern env.console.readLine()\nret void\n}\n";
  const adapter = await Adapter.open(test, { "a.mir": text });
  await adapter.load({ program: "a.mir", input: "first\nsecond\n" });
  await adapter.breakAt("a.mir", { line: 5 });
  await adapter.go("configurationDone");
  const values = await adapter.scope("Values");
  assert.equal(values.v1, '"first"');
  await adapter.go("reverseContinue");
  await adapter.go("continue");
  assert.deepEqual(await adapter.scope("Values"), values);
});

it("a malformed request gets an error, and debugging goes on", async (test) => {
  const adapter = await Adapter.open(test, { "a.mir": LAST_ODD.dump, "cut.json": COLLATZ.slice(0, 99) });
  for (const [launch, reason] of [
    [{ args: [] }, /missing field `program`/],
    [{ program: "absent.json" }, /cannot read .*absent\.json/],
    [{ program: "cut.json" }, /cut\.json:\d+:\d+: /],
    [{ program: "a.mir", function: "mian" }, /did you mean `main`/],
    [{ program: "a.mir", arguments: [1] }, /those of a `function`/],
  ] as const)
    await assert.rejects(adapter.launchRequest(launch as object), reason);
  await adapter.load({ program: "a.mir", stopOnEntry: true });
  await adapter.go("configurationDone");

  const { outputStream } = adapter as unknown as { outputStream: Writable };
  for (const body of ["{not JSON", "[1]", '{"seq": 900, "command": 7}'])
    outputStream.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  await assert.rejects(adapter.send("scopes", { frameId: "top" }), /arguments of `scopes`/);
  await assert.rejects(adapter.send("scopes", { frameId: 9 }), /no frame 9/);
  await assert.rejects(adapter.send("variables", { variablesReference: 77 }), /no such variables/);
  await assert.rejects(
    adapter.send("disassemble", { memoryReference: "x", instructionCount: 1 }),
    /no address/,
  );
  await assert.rejects(adapter.send("goto", {}), /not supported/);
  assert.equal(await adapter.go("next"), "step at a.mir:4");
});
