import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { BADLY_WIRED, DUMP, edited, FAULTY_DUMP, LAST_ODD, lineOf, SOURCE } from "../support/programs";
import type { Topic } from "../support/stage";
import type { Workbench } from "../support/workbench";

/** Like Hakorune's, it prints a dump and writes no JSON when the MIR is faulty. It waits while `hold` exists. */
const COMPILER = `#!/bin/sh
for source; do :; done
here=$(dirname "$0")
touch "$here/started"
while [ -e "$here/hold" ]; do sleep 0.1; done
case $(cat "$source") in
  *"return last"*) cat "$here/faulty.txt" ;;
  *continue*) cat "$here/wired.txt" ;;
  *"return i"*) cat "$here/valid.txt" ;;
  *) echo "❌ Parse error: expected an expression at line 9" >&2; exit 1 ;;
esac
echo 'the verifier failed' >&2; exit 1
`;

/** The compiler's own functions, which fill more than a screen. */
const PRELUDE = Array.from(
  { length: 20 },
  (_, n) => `define void @Operator.f${n}/0() {\nbb0:\n  ret\n}\n`,
).join("");

async function typeReturning(code: Workbench, expression: string): Promise<void> {
  await code.goTo(lineOf(SOURCE, "return"), 12);
  await code.page.keyboard.press("Shift+End");
  await code.page.keyboard.insertText(expression);
}

async function saveReturning(code: Workbench, expression: string): Promise<void> {
  await typeReturning(code, expression);
  await code.command("File: Save");
}

export const sources: Topic = {
  name: "sources",
  files: {
    "tools/hakorune": COMPILER,
    "tools/valid.txt": PRELUDE + DUMP,
    "tools/faulty.txt": PRELUDE + FAULTY_DUMP,
    "tools/wired.txt": BADLY_WIRED,
    ".vscode/settings.json": JSON.stringify({ "nyllvm.compiler.path": "tools/hakorune" }),
  },
  scenarios(scenario) {
    scenario("the compiler starts only once the workspace is trusted", async (code) => {
      await code.open("trust.hako", edited(SOURCE, "return i", "return last"));
      await code.statusBar("not compiled in Restricted Mode").waitFor();
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.notification("only in a trusted workspace").waitFor();
      assert.ok(!existsSync(code.folder.path("tools/started")));
      await code.trustFolder();
      await code.open("trust.hako");
      await code.squiggle("trust.hako").waitFor();
    });

    scenario("a save puts the MIR's fault on the source, with a link to the MIR", async (code) => {
      await code.trustFolder();
      await code.open("linked.hako", SOURCE);
      await code.statusBar("no faults").waitFor();
      await saveReturning(code, "last");
      await code.showProblems("linked.hako");
      await code.problem(/not-dominated.*Ln 9,/).waitFor();
      await code.problem("in the MIR").last().dblclick();
      await code.statusBar(`Ln ${lineOf(PRELUDE + FAULTY_DUMP, "ret %5")},`).waitFor();
      await code.statusBar("Hakorune MIR Dump").waitFor();
      await code.statusBar("1 error").waitFor();
      await code.showHover("STRICT:");
      await code.page.locator('[id="status.problems"] [aria-label="Errors: 1"]').waitFor();
    });

    scenario("Run saves a source first, and so never runs the program before the edit", async (code) => {
      await code.trustFolder();
      await code.open("edited.hako", edited(SOURCE, "return i", "return last"));
      await typeReturning(code, "i");
      await code.command("nyllvm: Run");
      await code.output(/status\s5/).waitFor();
    });

    scenario("Compare with Source puts the difference on the source, until that changes", async (code) => {
      await code.trustFolder();
      await code.open("odd.hako", LAST_ODD.source);
      await code.command("nyllvm: Compare with Source");
      await code.webview.locator('.on-path[data-edge="3-1"]').waitFor({ state: "attached" });
      await code.showProblems("odd.hako");
      await code.problem("runs-differ").waitFor();
      code.folder.write("odd.hako", edited(LAST_ODD.source, "last = last + i", ""));
      await code.problem("runs-differ").waitFor({ state: "detached" });
    });

    scenario(
      "the views and the graph follow each save, and never show an old MIR as current",
      async (code) => {
        const view = "app.hako.mir.txt";
        await code.trustFolder();
        await code.open("app.hako", SOURCE);
        await code.command("nyllvm: Show Compact MIR");
        await code.line(view, /ret\sv2/).waitFor();
        await saveReturning(code, "+");
        await code.line(view, "expected").waitFor();
        await code.statusBar("the compile failed").waitFor();
        await code.squiggle("app.hako").waitFor();
        await saveReturning(code, "last");
        await code.line(view, /ret\sv5/).waitFor();

        await code.command("nyllvm: Show Control-Flow Graph");
        await code.webview.locator('.block.error[data-block="3"]').waitFor();
        code.folder.write("tools/hold", "");
        await saveReturning(code, "+");
        await code.webview.getByText("Compiling…").waitFor();
        code.folder.remove("tools/hold");
        await code.webview.getByText("expected an expression").waitFor();
        await code.webview.locator(".block").first().waitFor({ state: "hidden" });
        await saveReturning(code, "i");
        await code.webview.locator('.block:not(.error)[data-block="3"]').waitFor();
      },
    );
  },
};
