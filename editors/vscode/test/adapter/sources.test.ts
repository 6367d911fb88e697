// Debugging a source. Where HAKORUNE_BIN is set, the compiler is the real one.

import assert from "node:assert/strict";
import { it } from "node:test";
import { Adapter } from "../support/adapter";
import { edited, lineOf, USING } from "../support/programs";

const LIB = edited(USING.lib, "last = last + 7 // lost", "print(last)");
const inLib = (text: string) => `lib.hako:${lineOf(LIB, text)}`;
const STEP = lineOf(LIB, "i = i + 1");

const OBJECTS = `box Node {
  name
  next
}
static box Main {
  main() {
    local numbers = new ArrayBox()
    local squares = new MapBox()
    local i = 0
    loop(i < 2500) {
      numbers.push(i * 2)
      squares.set("k" + i, i * i)
      i = i + 1
    }
    local node = new Node()
    node.name = "first"
    node.next = node
    print(node.name)
    return numbers.length() + squares.size()
  }
}
`;

it("steps in, over and out, by the source's lines and with its names", async (test) => {
  const adapter = await Adapter.open(test, { "lib.hako": LIB });
  await adapter.load({ program: "app.hako", stopOnEntry: true });
  assert.equal(await adapter.go("configurationDone"), "entry at app.hako:4");
  assert.equal(await adapter.go("stepIn"), `step at ${inLib("local i")}`);
  assert.deepEqual(await adapter.scope("Variables"), { limit: "3" });
  for (const text of ["local last", "loop(", "if i ==", "print(i)", "i = i + 1", "loop("])
    assert.equal(await adapter.go("next"), `step at ${inLib(text)}`);
  assert.deepEqual(await adapter.scope("Variables"), { limit: "3", i: "1", last: "0" });
  assert.equal((await adapter.frame(1)).name, "main");
  assert.equal(await adapter.go("stepOut"), "step at app.hako:4");
  assert.equal(await adapter.go("next"), "step at app.hako:5");
  assert.equal(await adapter.go("stepBack"), "step at app.hako:4");
  assert.equal(await adapter.go("continue"), "end");
  assert.deepEqual([adapter.printed.stdout, adapter.exitCode], ["0\n1\n2\n0\n0\n", 42]);
});

it("a breakpoint has a condition and a count, which hold in reverse and after a restart", async (test) => {
  const adapter = await Adapter.open(test, { "lib.hako": LIB });
  const turn = async (command: string) =>
    `${await adapter.go(command)} ${(await adapter.evaluate("i")).result}`;
  await adapter.load({ program: "app.hako" });
  await adapter.breakAt("lib.hako", { line: STEP, condition: "i != 1 && limit == 3" });
  assert.equal(await turn("configurationDone"), `breakpoint at lib.hako:${STEP} 0`);
  assert.equal(await turn("continue"), `breakpoint at lib.hako:${STEP} 2`);
  assert.equal(await turn("reverseContinue"), `breakpoint at lib.hako:${STEP} 0`);
  assert.equal(await adapter.go("reverseContinue"), "entry at app.hako:4");

  await adapter.breakAt("lib.hako", { line: STEP, hitCondition: "2" });
  assert.equal(await turn("continue"), `breakpoint at lib.hako:${STEP} 1`);
  await adapter.go("next");
  assert.equal(await turn("reverseContinue"), `breakpoint at lib.hako:${STEP} 1`);
  assert.equal(adapter.printed.stdout, "0\n1\n2\n");
  assert.equal(await turn("restart"), `breakpoint at lib.hako:${STEP} 1`);
});

it("a breakpoint moves to the next statement, or says why it is nowhere", async (test) => {
  const adapter = await Adapter.open(test, { "lib.hako": LIB, "other.hako": LIB });
  await adapter.load({ program: "app.hako" });
  const wanted = [{ line: lineOf(LIB, "last(limit)") }, { line: 5 }, { line: STEP, condition: "i +" }];
  const [moved, between, unreadable] = await adapter.breakAt("lib.hako", ...wanted);
  assert.deepEqual([moved?.line, between?.verified], [lineOf(LIB, "local i"), false]);
  assert.match(unreadable?.message ?? "", /condition cannot be read/);
  assert.match(
    (await adapter.breakAt("other.hako", { line: 3 }))[0]?.message ?? "",
    /no part of the program/,
  );

  await adapter.breakAt("lib.hako", { line: STEP, condition: "limt > 0" });
  await adapter.setFunctionBreakpointsRequest({ breakpoints: [{ name: "Lib.last" }] });
  assert.equal(await adapter.go("configurationDone"), `function breakpoint at ${inLib("local i")}`);
  assert.equal(await adapter.go("continue"), `breakpoint at lib.hako:${STEP}`);
  assert.match(adapter.printed.stderr, /no `limt` here; did you mean `limit`/);
});

it("stepping by instruction shows the MIR, which takes breakpoints too", async (test) => {
  const adapter = await Adapter.open(test, { "lib.hako": LIB });
  await adapter.load({ program: "app.hako", function: "Lib.last", arguments: [1], stopOnEntry: true });
  await adapter.go("configurationDone");
  assert.match(await adapter.go("next", { granularity: "instruction" }), /program\.mir\.txt/);
  const { source, line, instructionPointerReference: memoryReference = "" } = await adapter.frame();
  const listing = await adapter.sourceRequest({ sourceReference: source?.sourceReference ?? 0 });
  const around = { memoryReference, instructionOffset: -200, instructionCount: 400 };
  const instructions = (await adapter.disassembleRequest(around)).body?.instructions ?? [];
  assert.equal(instructions[200]?.instruction, listing.body.content.split("\n")[line - 1]);

  const sum = instructions.slice(200).find(({ instruction }) => / \+ .*/.test(instruction));
  assert.equal(sum?.line, STEP);
  await adapter.send("setInstructionBreakpoints", { breakpoints: [{ instructionReference: sum.address }] });
  assert.match(await adapter.go("continue"), /^instruction breakpoint at program\.mir\.txt/);
  assert.equal(await adapter.go("continue"), "end");
  assert.match(adapter.printed.console, /the result is 0/);
});

it("boxes, arrays and maps open in pages, and an expression changes nothing", async (test) => {
  const adapter = await Adapter.open(test, { "app.hako": OBJECTS });
  await adapter.load({ program: "app.hako" });
  await adapter.breakAt("app.hako", { line: lineOf(OBJECTS, "print") });
  await adapter.go("configurationDone");
  const numbers = await adapter.evaluate("numbers");
  assert.equal(numbers.indexedVariables, 2500);
  const page = {
    variablesReference: numbers.variablesReference,
    filter: "indexed",
    start: 2498,
    count: 9,
  } as const;
  assert.deepEqual(await adapter.members(page), { "[2498]": "4996", "[2499]": "4998" });
  const unpaged = await adapter.members(await adapter.evaluate("squares"));
  assert.deepEqual(
    [Object.keys(unpaged).length, unpaged['["k10"]'], unpaged["…"]],
    [1001, "100", "from 1000"],
  );
  assert.deepEqual(await adapter.members(await adapter.evaluate("node.next.next")), {
    name: '"first"',
    next: "<Node instance>",
  });
  assert.equal((await adapter.evaluate('squares["k3"] + numbers[2] + node.name.length()')).result, "18");
  await assert.rejects(adapter.evaluate("numbers.push(1)"), /no code of the program is run/);
  await assert.rejects(adapter.evaluate("node.nmae"), /Node has no field `nmae`/);
  await assert.rejects(adapter.evaluate("i = 3"), /changes nothing/);
});

it("beside its source, a run shows both values and stops where they part", async (test) => {
  const adapter = await Adapter.open(test);
  await adapter.load({ program: "app.hako", against: "app.hako" });
  await adapter.breakAt("lib.hako", { line: STEP, condition: "i == 1" });
  await adapter.go("configurationDone");
  assert.equal((await adapter.scope("Variables")).i, "1 (source: 1)");
  assert.equal((await adapter.evaluate("i + limit")).result, "4 (source: 4)");
  assert.match(await adapter.go("continue"), /^exception at lib\.hako/);
  assert.equal((await adapter.scope("Variables")).last, "0 (but source: 7)");
  assert.match(adapter.printed.console, /`last` should be 7/);
  assert.equal(adapter.printed.stdout, "0\n1\n2\n");
});

it("a witness starts where the two part, past any breakpoint", async (test) => {
  const adapter = await Adapter.open(test);
  await assert.rejects(
    adapter.launchRequest({ program: "app.hako", witness: "Lib.start" } as object),
    /it is proved/,
  );
  await adapter.load({ program: "app.hako", witness: "Lib.last" });
  await adapter.breakAt("lib.hako", { line: lineOf(LIB, "local last") });
  assert.match(await adapter.go("configurationDone"), /^exception at lib\.hako/);
  assert.equal((await adapter.scope("Variables")).last, "0 (but source: 7)");
  assert.equal(await adapter.go("reverseContinue"), `breakpoint at ${inLib("local last")}`);
});

it("a source that does not compile is refused with its place", async (test) => {
  const adapter = await Adapter.open(test, { "lib.hako": edited(LIB, "return 40", "return 40 * * 2") });
  await assert.rejects(adapter.launchRequest({ program: "app.hako" } as object), /lib\.hako:3: /);
});
