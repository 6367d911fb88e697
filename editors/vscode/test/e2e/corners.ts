// Places where VS Code's own behaviour would lose the user.

import assert from "node:assert/strict";
import { COLLATZ, DUMP, edited, ladder, lineOf, NOT_DOMINATED, SOURCE } from "../support/programs";
import type { Topic } from "../support/stage";
import { eventually } from "../support/workbench";

/** Both bb5 and bb6 use v9, which only the odd arm defines. */
const TWO_FAULTS = edited(NOT_DOMINATED, '"ret", "value": 5', '"ret", "value": 9');

/** One PHI reads another of its block, which earns a warning. */
const SWAPPING = JSON.stringify({
  functions: [
    {
      name: "swap",
      params: [0, 1],
      blocks: [
        { id: 0, instructions: [{ op: "jump", target: 1 }] },
        {
          id: 1,
          instructions: [
            {
              op: "phi",
              dst: 2,
              incoming: [
                [0, 0],
                [3, 1],
              ],
            },
            {
              op: "phi",
              dst: 3,
              incoming: [
                [1, 0],
                [2, 1],
              ],
            },
            { op: "branch", cond: 2, then: 1, else: 2 },
          ],
        },
        { id: 2, instructions: [{ op: "ret", value: 3 }] },
      ],
    },
  ],
});

export const corners: Topic = {
  name: "corners",
  files: { ".vscode/settings.json": JSON.stringify({ "nyllvm.compiler.path": "tools/absent" }) },
  scenarios(scenario) {
    scenario("a fault far along one line opens Compact MIR each time, and F12 says why not", async (code) => {
      const view = "line · ladder.mir.txt";
      await code.open("line.mir.json", edited(ladder(320), '"cond":0,"then":301', '"cond":77,"then":301'));
      await code.showProblems("line.mir.json");
      await code.problem("undefined-value").dblclick();
      await code.line(view, /branch\sv77/).click();
      await code.command("View: Close Editor");
      await code.editor(view).waitFor({ state: "detached" });
      await code.problem("undefined-value").dblclick();
      await code.line(view, /branch\sv77/).click();
      await code.command("Go to Definition");
      await code.notification("first 10,000 columns").waitFor();
    });

    scenario("F8 stays in Compact MIR, and the graph traces the fault at the cursor", async (code) => {
      const view = "two.mir.txt";
      await code.open("two.mir.json", TWO_FAULTS);
      await code.command("nyllvm: Show Compact MIR");
      await code.line(view, "function").click();
      assert.equal(await code.editor(view).locator(".unicode-highlight").count(), 0);
      await eventually(async () => {
        await code.page.keyboard.press("F8");
        const lines = await code.linesColoured(view, "nyllvm.linkedBackground");
        assert.match(lines.join(), /^ret v9/);
      });

      await code.reset();
      await code.open("two.mir.json");
      await code.goTo(lineOf(TWO_FAULTS, '"ret", "value": 9'), 20);
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.webview.locator("#faults .traced", { hasText: "bb6" }).waitFor();
    });

    scenario("Toggle Fold keeps a view's function, and a second of one name gets a note", async (code) => {
      await code.open("one.mir.json", COLLATZ);
      await code.goTo(3, 1);
      await code.command("nyllvm: Show Assembly");
      await code.line("one · steps-0.mir.s", "steps").click();
      await code.command("nyllvm: Toggle Fold");
      await code.editor("one · steps-0 · folded.mir.txt").waitFor();

      const twin = '{"name": "f", "blocks": [{"id": 0, "instructions": [{"op": "ret"}]}]}';
      await code.open("twins.mir.json", `{"functions": [\n${twin},\n${twin}\n]}`);
      await code.goTo(3, 5);
      await code.command("nyllvm: Show LLVM IR");
      await code.notification("the first of that name").waitFor();
    });

    scenario("a dump is advised in its own syntax, and a warning has a colour of its own", async (code) => {
      await code.open("gap.mir", edited(DUMP, ", [%7, bb2]", ""));
      await code.goTo(lineOf(DUMP, "phi"), 23);
      await code.showHover("[%7, bb2]");

      const view = "idle.mir.txt";
      await code.open("idle.mir.json", SWAPPING);
      await code.command("nyllvm: Show Compact MIR");
      await eventually(async () =>
        assert.notEqual(await code.colourOf(view, /warning\[/), await code.colourOf(view, /;\sentry/)),
      );
    });

    scenario("without a compiler, the status says so and a notice leads to the setting", async (code) => {
      await code.trustFolder();
      await code.open("app.hako", SOURCE);
      await code.statusBar("no compiler").waitFor();
      await code.command("nyllvm: Run");
      await code.notification("not found").getByRole("button", { name: "Open Settings" }).waitFor();
    });

    scenario("a graph that was hidden at a reload is not opened twice", async (code) => {
      await code.open("hidden.mir.json", COLLATZ);
      await code.goTo(3, 1);
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.webview.getByText("7 blocks").waitFor();
      await code.command("nyllvm: Show LLVM IR");
      await code.line("hidden · steps-0.mir.ll", "define").waitFor();
      await code.reload();
      await code.line("hidden.mir.json", '"name"').click();
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.webview.getByText("7 blocks").waitFor();
      await eventually(async () => assert.equal(await code.tabs.filter({ hasText: "Graph" }).count(), 1));
    });
  },
};
