import assert from "node:assert/strict";
import { BADLY_WIRED, COLLATZ, DUMP, edited, FROM_SEVEN, LAST_ODD, lineOf } from "../support/programs";
import type { Topic } from "../support/stage";
import { eventually } from "../support/workbench";

export const comparing: Topic = {
  name: "folding and comparing",
  files: { "older.mir.json": COLLATZ, "reference.ast.json": LAST_ODD.tree },
  scenarios(scenario) {
    scenario(
      "Fold takes the copies out of the compact view and the graph, and puts them back",
      async (code) => {
        await code.open("fold.mir", DUMP);
        await code.command("nyllvm: Show Compact MIR");
        await code.line("fold.dump.mir.txt", /v7\s=\sv5\s\+\sv6/).click();
        await code.page.getByRole("button", { name: "Toggle Fold" }).click();
        await code.line("fold.dump · folded.mir.txt", /v7\s=\sv2\s\+\s1/).waitFor();
        await code.command("nyllvm: Toggle Fold");
        await code.line("fold.dump.mir.txt", /v7\s=\sv5\s\+\sv6/).waitFor();

        await code.command("nyllvm: Show Control-Flow Graph");
        // Keys, since a click on a page that has just appeared can land on the tab above it.
        await code.webview.locator('[data-edge="0-1"]', { hasText: "v2 ← v1" }).waitFor();
        await code.webview.getByLabel("Fold").press("Space");
        await code.webview.locator(".line", { hasText: "v7 = v2 + 1" }).waitFor();
        await code.webview.locator('[data-edge="0-1"]', { hasText: "v2 ← 0" }).waitFor();
        await code.webview.getByLabel("Fold").press("Space");
        await code.webview.locator('[data-edge="0-1"]', { hasText: "v2 ← v1" }).waitFor();
      },
    );

    scenario(
      "Compare with Source asks for the source, and marks the wrong input and its edge",
      async (code) => {
        await code.open("wired.mir", BADLY_WIRED);
        await code.command("nyllvm: Compare with Source");
        await code.pick("reference.ast.json");
        await code.webview.locator("#faults", { hasText: "runs-differ" }).waitFor();
        assert.deepEqual(await code.edges(".on-path"), ["3-1"]);
        await code.squiggle("wired.mir").waitFor();
        await code.webview.locator("#faults").getByText("`last` should be 1").click();
        await code.statusBar(`Ln ${lineOf(BADLY_WIRED, "[%3, bb3]")}, Col 24`).waitFor();

        code.folder.write("wired.mir", LAST_ODD.dump);
        await code.squiggle("wired.mir").waitFor({ state: "detached" });
        await eventually(async () => assert.deepEqual(await code.edges(".on-path"), []));
        code.folder.write("wired.ast.json", LAST_ODD.tree);
        await code.command("nyllvm: Compare with Source");
        await code.notification("does what its source says").waitFor();
      },
    );

    scenario("Compare with File shows the folded diff, and follows both files", async (code) => {
      const diff = "older → newer.diff";
      await code.open("newer.mir.json", FROM_SEVEN);
      await code.command("nyllvm: Compare with File");
      await code.pick("older.mir.json");
      await code.line(diff, /^-.*\[27,/).waitFor();
      await code.line(diff, /^\+.*\[7,/).waitFor();
      code.folder.write("older.mir.json", FROM_SEVEN.replaceAll("13", "31"));
      await code.line(diff, /Nothing\shas\schanged/).waitFor();
    });

    scenario("Compare with Previous Version shows what each rewrite changed", async (code) => {
      const diff = "previous → history.diff";
      await code.open("history.mir.json", COLLATZ);
      await code.statusBar("no faults").waitFor();
      await code.command("nyllvm: Compare with Previous Version");
      await code.line(diff, /not\savailable/).waitFor();
      code.folder.write("history.mir.json", FROM_SEVEN);
      await code.line(diff, /^\+.*\[7,/).waitFor();
      code.folder.write("history.mir.json", edited(FROM_SEVEN, '"steps"', '"turns"'));
      await code.line(diff, /^\+.*turns/).waitFor();
      assert.equal(await code.line(diff, "[7,").count(), 0);
    });
  },
};
