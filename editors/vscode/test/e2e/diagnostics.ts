import assert from "node:assert/strict";
import {
  COLLATZ,
  edited,
  FAULTY_DUMP,
  ladder,
  lineOf,
  LLVM_MIR,
  NOT_DOMINATED,
  RUSTC_MIR,
  STALE_PHI,
} from "../support/programs";
import type { Topic } from "../support/stage";
import { BRIEFLY, eventually } from "../support/workbench";

export const diagnostics: Topic = {
  name: "diagnostics and hints",
  scenarios(scenario) {
    scenario("MIR that appears in a folder which had none is checked, and each rewrite too", async (code) => {
      await code.activateExtension();
      assert.equal(await code.statusBar("nyllvm").count(), 0);
      await code.showProblems("late.json");
      code.folder.write("tmp/late.json", STALE_PHI);
      await code.problem("phi-not-predecessor").waitFor();
      code.folder.write("tmp/late.json", COLLATZ);
      await code.problem("late.json").first().waitFor({ state: "detached" });
    });

    scenario("a diagnostic shows its evidence and links to its explanation", async (code) => {
      await code.open("evidence.mir.json", NOT_DOMINATED);
      await code.goTo(lineOf(NOT_DOMINATED, '"rhs": 9'), 69);
      await code.showHover(`evidence.mir.json(${lineOf(NOT_DOMINATED, '"dst": 9')},`);
      await eventually(async () => {
        await code.showHover("STRICT:");
        await code.hover.locator("a", { hasText: "not-dominated" }).click(BRIEFLY);
      });
      await code.webview.locator("h1", { hasText: "not-dominated" }).waitFor();
    });

    scenario("the schema describes keys, and leaves faults to the server", async (code) => {
      await code.open("schema.mir.json", edited(COLLATZ, '"op": "ret"', '"op": "rett"'));
      await code.goTo(2, 40);
      await code.showHover("The blocks, as an array");
      await code.squiggle("schema.mir.json").waitFor();
      assert.equal(await code.squiggle("schema.mir.json", "warning").count(), 0);
    });

    scenario("hovering a block shows its IR", async (code) => {
      await code.open("hover.mir.json", COLLATZ);
      await code.goTo(lineOf(COLLATZ, '"id": 5'), 8);
      await code.showHover(/%v12\s=\sphi/);
    });

    scenario("a quick fix clears its error", async (code) => {
      await code.open("fix.mir.json", STALE_PHI);
      await code.squiggle("fix.mir.json").waitFor();
      await code.goTo(lineOf(STALE_PHI, "[4, 2]"), 58);
      await eventually(async () => {
        await code.command("Quick Fix");
        await code.page
          .locator(".action-widget .monaco-list-row.focused", { hasText: "bb4" })
          .waitFor(BRIEFLY);
      });
      await code.page.keyboard.press("Enter");
      await code.squiggle("fix.mir.json").waitFor({ state: "detached" });
      await code.command("File: Save");
      await eventually(() => assert.match(code.folder.read("fix.mir.json"), /\[4, 4\]/));
    });

    scenario("the available values come before whatever the JSON service suggests", async (code) => {
      await code.open("complete.json", COLLATZ);
      await code.statusBar("no faults").waitFor();
      await code.goTo(lineOf(COLLATZ, '"/"'), 59);
      await code.page.keyboard.press("Delete");
      const rows = code.page.locator(".suggest-widget .monaco-list-row");
      await eventually(async () => {
        await code.command("Trigger Suggest");
        await rows.locator(".codicon-symbol-variable").first().waitFor(BRIEFLY);
        await rows.locator(".codicon-symbol-value").first().waitFor(BRIEFLY);
      });
      const isOurs = await rows.evaluateAll((found) =>
        found.map((row) => !row.querySelector(".codicon-symbol-value")),
      );
      assert.equal(isOurs.indexOf(false), 8);
      assert.equal(isOurs.lastIndexOf(true), 7);
      await code.page.keyboard.press("Enter");
      await code.command("File: Save");
      await eventually(() => assert.match(code.folder.read("complete.json"), /"\/", "lhs": \d,/));
    });

    scenario("a fault far along a one-line file is shown, and the line can be unfolded", async (code) => {
      await code.open("line.mir.json", edited(ladder(320), '"cond":0,"then":301', '"cond":77,"then":301'));
      await code.showProblems("line.mir.json");
      await code.problem("undefined-value").dblclick();
      await code.line("line · ladder.mir.txt", /branch\sv77/).waitFor();

      await code.open("line.mir.json");
      await code.goTo(1, 10_000);
      assert.equal(await code.line("line.mir.json", "← bb").count(), 0);
      await code
        .editor("line.mir.json")
        .getByText(/Show\smore/)
        .click();
      await code.line("line.mir.json", '"id":319').waitFor();
    });

    scenario("a dump has a language, diagnostics and views, and other MIR is left alone", async (code) => {
      await code.open("logged.mir", `[plugins] none\n${FAULTY_DUMP}`);
      await code.statusBar("Hakorune MIR Dump").waitFor();
      await code.squiggle("logged.mir").waitFor();
      const colourOf = (word: string) =>
        code
          .line("logged.mir", "phi")
          .getByText(word)
          .first()
          .evaluate((token) => getComputedStyle(token).color);
      await eventually(async () =>
        assert.equal(new Set(await Promise.all(["phi", "bb0", "%7"].map(colourOf))).size, 3),
      );
      await code.command("nyllvm: Show Compact MIR");
      await code.line("logged.dump.mir.txt", /ret\sv5/).waitFor();

      for (const [name, text] of Object.entries({ "llvm.mir": LLVM_MIR, "rustc.mir": RUSTC_MIR })) {
        await code.open(name, text);
        await code.statusBar("Plain Text").waitFor();
        assert.equal(await code.squiggle(name).count(), 0);
      }
    });

    scenario("a wrong nyllvm.toml has a diagnostic until it is mended", async (code) => {
      await code.showProblems("nyllvm.toml");
      code.folder.write("nyllvm.toml", 'mode = "lax"\n');
      await code.problem("lax").waitFor();
      code.folder.write("nyllvm.toml", 'mode = "strict"\n');
      await code.problem("nyllvm.toml").first().waitFor({ state: "detached" });
    });
  },
};
