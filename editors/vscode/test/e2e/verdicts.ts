// Working from a source of two files. Where HAKORUNE_BIN is set, the compiler is the real one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { serverBinary } from "../../scripts/vsix";
import { edited, lineOf, USING } from "../support/programs";
import type { Topic } from "../support/stage";
import { BRIEFLY, eventually, type Workbench } from "../support/workbench";

const { app: APP, lib: LIB } = USING;
const SOUND_LIB = edited(LIB, "last = last + 7 // lost", "print(last)");

async function start(code: Workbench, file: string, lib = LIB): Promise<void> {
  await code.trustFolder();
  code.folder.write("lib.hako", lib);
  await code.open(file);
  await code.statusBar(/\d proved/).waitFor();
}

function linked(code: Workbench, editor: string, expected: RegExp): Promise<void> {
  return eventually(async () =>
    assert.match((await code.linesColoured(editor, "nyllvm.linkedBackground")).join("\n"), expected),
  );
}

export const verdicts: Topic = {
  name: "verdicts",
  files: {
    ...USING.files,
    ".vscode/settings.json": JSON.stringify({ "nyllvm.compiler.path": "tools/hakorune" }),
  },
  scenarios(scenario) {
    scenario("a source has an outline, imports and syntax errors before it is trusted", async (code) => {
      await code.open("app.hako");
      await code.statusBar("not compiled").waitFor();
      await eventually(async () => {
        const colours = [/^return$/, /^2$/, /^Main$/].map((token) => code.colourOf("app.hako", token));
        assert.equal(new Set(await Promise.all(colours)).size, 3);
      });
      await code.goTo(1, 10);
      await code.command("Go to Definition");
      await code.line("lib.hako", "Lib").waitFor();
      await code.command("Go to Symbol in Editor");
      await code.pick("last");
      await code.statusBar(`Ln ${lineOf(LIB, "last(limit)")},`).waitFor();
      await code.page.keyboard.insertText("+ ");
      await code.squiggle("lib.hako").waitFor();
      await code.command("File: Revert File");
      await code.squiggle("lib.hako").waitFor({ state: "detached" });
    });

    scenario("a miscompile appears in the imported file, and leads to the MIR and back", async (code) => {
      await start(code, "app.hako", SOUND_LIB);
      code.folder.write("lib.hako", LIB);
      await code.statusBar("2 proved, 1 miscompiled").waitFor();
      await code.showProblems("lib.hako");
      await code.problem(new RegExp(`miscompiled.*Ln ${lineOf(LIB, "last + 7")},`)).waitFor();
      await code.problem("in the MIR").first().dblclick();
      await code.editor("app.hako.mir").waitFor();
      // A hover closes whenever the view that has just opened is decorated.
      await eventually(async () => {
        await code.showHover("in the source");
        const link = code.hover.getByText(/^lib\.hako\(/).first();
        await link.dispatchEvent("click", {}, BRIEFLY);
      });
      await code.statusBar(`Ln ${lineOf(LIB, "last + 7")},`).waitFor();
    });

    scenario("each function has its verdict, and a witness runs", async (code) => {
      await start(code, "lib.hako");
      await code.lens(/^proved$/).waitFor();
      await code.clickLens("Run Witness");
      await code.output(/Lib\.last\/1\sreturns/).waitFor();
      await code.webview.locator("#faults", { hasText: "miscompiled" }).waitFor();
      await code.webview.locator(".block.taken").first().waitFor();
    });

    scenario("a variable shows its PHI, and its statement's MIR and IR", async (code) => {
      await start(code, "lib.hako");
      await code.goTo(lineOf(LIB, "i = i + 1"), 11);
      await code.showHover(/The PHI of i.*The MIR of this statement.*bb\d+:/s);
    });

    scenario("the cursor in the source, the MIR or the IR shows its counterparts", async (code) => {
      const [mir, ir] = ["lib.hako.mir.txt", "lib.hako · Lib.last-1.mir.ll"];
      await start(code, "lib.hako");
      await code.goTo(lineOf(LIB, "i = i + 1"), 7);
      await code.command("nyllvm: Show Compact MIR");
      await code.command("nyllvm: Show LLVM IR");
      await linked(code, mir, /v\d+ = v\d+ \+ v\d+/);
      await linked(code, ir, /add/);

      await code.line(ir, /^\s*ret\s/).click();
      await linked(code, "lib.hako", /^return last$/);
      await linked(code, mir, /^ret v\d+/);
      await code.line(mir, /v\d+\s=\sv\d+\s==\sv\d+/).click();
      await linked(code, "lib.hako", /^if i == limit/);
      await linked(code, ir, /equal|icmp/);
    });

    scenario("the MIR is a view that follows each change, and outlasts a reload", async (code) => {
      const mir = "app.hako.mir";
      await start(code, "app.hako", SOUND_LIB);
      await code.goTo(lineOf(APP, "return"), 5);
      await code.command("nyllvm: Show the Compiler's MIR");
      await linked(code, mir, /"value": 2\b/);
      code.folder.write("lib.hako", edited(SOUND_LIB, "return 40", "return 40 +"));
      await code.line(mir, /not\savailable/).waitFor();
      code.folder.write("lib.hako", SOUND_LIB);
      await code.line(mir, /"\w+":/).waitFor();
      await code.reload();
      await code.line(mir, /"\w+":/).waitFor();
      await code.statusBar("3 proved").waitFor();
    });

    scenario("the graph keeps the lines of a compiler's complaint", async (code) => {
      await start(code, "lib.hako");
      await code.clickLens("Graph");
      await code.webview.locator(".block").first().waitFor();
      code.folder.write(
        "tools/hakorune",
        "#!/bin/sh\nprintf '❌ Parse error: first\\nsecond\\n' >&2\nexit 1\n",
      );
      const notice = code.webview.locator("#notice", { hasText: "did not compile" });
      assert.match(await notice.innerText(), /first\nsecond/);
      code.folder.write("tools/hakorune", USING.files["tools/hakorune"]);
      await notice.waitFor({ state: "hidden" });
    });

    scenario("Compare with Source proves a MIR file, and a diff tells what means the same", async (code) => {
      await start(code, "app.hako");
      await code.command("nyllvm: Compare with Previous Version");
      code.folder.write("lib.hako", edited(LIB, "return 40", "return 30 + 10"));
      await code.line("previous → app.hako.diff", /proved\sto\smean\sthe\ssame/).waitFor();

      const flags = ["--backend", "mir", "--dump-mir", "--emit-mir-json", "app.mir.json", "app.hako"];
      const env = { ...process.env, NYLLVM_SERVER: serverBinary(), NYASH_DISABLE_PLUGINS: "1" };
      execFileSync(code.folder.path("tools/hakorune"), flags, { cwd: code.folder.root, env });
      await code.open("app.mir.json");
      await code.command("nyllvm: Compare with Source");
      await code.webview.locator("#faults", { hasText: "miscompiled" }).waitFor();
    });
  },
};
