import assert from "node:assert/strict";
import { COLLATZ, lineOf, NOT_DOMINATED } from "../support/programs";
import type { Topic } from "../support/stage";
import { BRIEFLY, eventually } from "../support/workbench";

const LINKED = "nyllvm.linkedBackground";

export const views: Topic = {
  name: "text views",
  files: { "closed.json": COLLATZ },
  scenarios(scenario) {
    scenario("the Explorer opens a view of any MIR file, and the file stays closed", async (code) => {
      const item = (label: string) => code.page.getByRole("menuitem", { name: label, exact: true });
      await eventually(async () => {
        await code.page.keyboard.press("Escape");
        await code.page.getByRole("treeitem", { name: "closed.json" }).click({ button: "right" });
        await item("nyllvm").click(BRIEFLY);
        await item("Show Compact MIR").click({ ...BRIEFLY, delay: 200 });
        await code.line("closed.mir.txt", "steps/0").waitFor(BRIEFLY);
      });
      assert.equal(await code.tabs.count(), 1);
      await code.line("closed.mir.txt", "steps/0").click();
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.webview.getByText("7 blocks").waitFor();
      assert.ok(await code.editor("closed.mir.txt").isVisible());
    });

    scenario("Compact MIR marks a fault, which Problems counts once", async (code) => {
      await code.open("once.mir.json", NOT_DOMINATED);
      await code.command("nyllvm: Show Compact MIR");
      await code
        .line("once.mir.txt", /v13\s=/)
        .getByText("v9")
        .click();
      await code.showHover("STRICT:");
      await code.page.locator('[id="status.problems"] [aria-label="Errors: 1"]').waitFor();
    });

    scenario(
      "Go to Definition on an error line goes to the fault, in the editor that has it",
      async (code) => {
        await code.open("origin.mir.json", NOT_DOMINATED);
        await code.command("nyllvm: Show Compact MIR");
        await code.line("origin.mir.txt", "error[").getByText("error[").click();
        await code.command("Go to Definition");
        await code.statusBar(`Ln ${lineOf(NOT_DOMINATED, '"rhs": 9')}, Col 69`).waitFor();
        await code.editor("origin.mir.txt").waitFor();
        await eventually(async () => assert.equal(await code.tabs.count(), 2));
      },
    );

    scenario("the cursor on either side highlights the other", async (code) => {
      const [json, ir] = ["linked.mir.json", "linked · steps-0.mir.ll"];
      await code.open(json, COLLATZ);
      await code.goTo(lineOf(COLLATZ, '"dst": 5'), 1);
      await code.command("nyllvm: Show LLVM IR");
      await eventually(async () =>
        assert.match((await code.linesColoured(ir, LINKED))[0] ?? "", /^%v5\S* = phi/),
      );
      await eventually(async () => {
        assert.match((await code.linesColoured(json, "nyllvm.block2"))[0] ?? "", /"id": 1\b/);
        assert.match((await code.linesColoured(ir, "nyllvm.block2"))[0] ?? "", /^bb1:/);
      });

      await code.line(ir, /br\slabel\s%bb1/).click();
      await eventually(async () =>
        assert.deepEqual(await code.linesColoured(json, LINKED), ['{"op": "jump", "target": 1}']),
      );
    });

    scenario("a view of one function follows the cursor into another", async (code) => {
      await code.open("follow.mir.json", COLLATZ);
      await code.goTo(3, 1);
      await code.command("nyllvm: Show LLVM IR");
      await code.line("follow · steps-0.mir.ll", "define").waitFor();
      await code.goTo(lineOf(COLLATZ, '"print"'), 8);
      await code.line("follow · main.mir.ll", "define").waitFor();
      await eventually(async () => assert.equal(await code.tabs.count(), 2));
    });

    scenario("a view switches kind, follows a rewrite, and outlasts a reload", async (code) => {
      await code.open("kinds.mir.json", COLLATZ);
      await code
        .editor("kinds.mir.json")
        .locator(".codelens-decoration a", { hasText: /^IR$/ })
        .first()
        .click();
      await code.line("kinds · steps-0.mir.ll", "define").click();
      await code.command("nyllvm: Show Optimized LLVM IR");
      await code.line("kinds · steps-0.mir.opt.ll", "define").waitFor();
      await code.command("nyllvm: Show Assembly");
      await code.line("kinds · steps-0.mir.s", "steps/0").waitFor();
      await code.command("nyllvm: Switch View");
      await code.pick("Compact MIR");
      const compact = "kinds · steps-0.mir.txt";
      await code.line(compact, /v13\s=\sv5\s\+\sv2/).waitFor();
      code.folder.write("kinds.mir.json", NOT_DOMINATED);
      await code.line(compact, /v13\s=\sv5\s\+\sv9/).waitFor();

      await code.reload();
      await code.line(compact, /v13\s=\sv5\s\+\sv9/).waitFor();
      code.folder.write("kinds.mir.json", COLLATZ);
      await code.line(compact, /v13\s=\sv5\s\+\sv2/).waitFor();
    });
  },
};
