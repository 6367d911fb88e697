import assert from "node:assert/strict";
import { COLLATZ, CONFLICTING_PHI, edited, ladder, lineOf, NOT_DOMINATED } from "../support/programs";
import type { Topic } from "../support/stage";
import { eventually, type Workbench } from "../support/workbench";

/** Waits until a block lies wholly on the screen. */
function inSight({ webview }: Workbench, selector: string): Promise<void> {
  return eventually(async () => {
    const [canvas, block] = [
      await webview.locator("#canvas").boundingBox(),
      await webview.locator(selector).boundingBox(),
    ];
    assert.ok(canvas && block);
    assert.ok(block.x >= canvas.x && block.x + block.width <= canvas.x + canvas.width, selector);
    assert.ok(block.y >= canvas.y && block.y + block.height <= canvas.y + canvas.height, selector);
  });
}

export const graph: Topic = {
  name: "the graph",
  scenarios(scenario) {
    scenario("marks a fault and its path, jumps on a click, and follows the cursor", async (code) => {
      await code.open("graph.mir.json", edited(NOT_DOMINATED, '"steps"', '"<img src=x> & done"'));
      await code.goTo(3, 1);
      await code.command("nyllvm: Show Control-Flow Graph");
      const graph = code.webview;
      await graph.locator('.block.error[data-block="5"]').waitFor();
      assert.equal(await graph.locator(".block").count(), 7);
      assert.deepEqual(await code.edges(".on-path"), ["0-1", "1-2", "2-4", "4-5"]);
      assert.deepEqual(await code.edges(".back"), ["5-1"]);
      await graph.locator('[data-edge="3-5"]', { hasText: "v12 ← v10" }).waitFor();

      await graph.locator('[data-block="4"] .name').click();
      await code.statusBar(`Ln ${lineOf(COLLATZ, '"id": 4')},`).waitFor();
      await graph.getByLabel("Dominator tree").check();
      assert.deepEqual(await code.edges(""), ["0-1", "1-2", "1-6", "2-3", "2-4", "2-5"]);

      await graph.getByLabel("Dominator tree").uncheck();
      await graph.locator("#function").click();
      await code.pick("main");
      await graph.locator(".line", { hasText: '"<img src=x> & done"' }).waitFor();
      assert.equal(await graph.locator("img").count(), 0);

      await code.line("graph.mir.json", /"id":\s2\b/).click();
      await graph.locator('.current[data-block="2"]').waitFor();
      await code.tabs.filter({ hasText: "Graph: graph · steps/0" }).waitFor();
    });

    scenario("shows both of a PHI's conflicting inputs, on the edge and in the block", async (code) => {
      await code.open("conflict.mir.json", CONFLICTING_PHI);
      await code.goTo(3, 1);
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.webview
        .locator('[data-block="5"] .line.error', { hasText: /^[^\n…]*\[v4, bb4\]v12 = / })
        .waitFor();
      assert.deepEqual(await code.edges(".faulty"), ["4-5"]);
      await code.webview.locator(".edge.faulty", { hasText: /v12 ← v11.*v12 ← v4 duplicate/ }).waitFor();
    });

    scenario("of a large function opens at the cursor, and keeps the user's place", async (code) => {
      const [text, graph] = [ladder(320), code.webview];
      await code.open("ladder.mir.json", text);
      await code.goTo(1, text.indexOf('{"id":100') + 3);
      await code.command("nyllvm: Show Control-Flow Graph");
      await inSight(code, '.current[data-block="100"]');

      const find = graph.getByLabel("Go to block");
      await find.fill("bb300");
      await inSight(code, '[data-block="300"]');
      await code.showProblems("ladder.mir.json");
      await inSight(code, '[data-block="300"]');
      await graph.getByLabel("Dominator tree").check();
      await inSight(code, '[data-block="300"]');
      await graph.getByRole("button", { name: "Fit" }).click();
      await find.press("Enter");
      await graph.locator('.current[data-block="300"] .name').click();
      await code.statusBar(`Col ${text.indexOf('{"id":300') + 1}`).waitFor();

      await graph.locator("#canvas").press("Tab");
      await inSight(code, '[data-block="0"]:focus');
    });
  },
};
