// The commands of the palette and the menus, and those that the server's code lenses carry.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import { compareWithSource, pickFile } from "./compare";
import { debug } from "./debugging";
import { isSource, saveIfSource } from "./editors";
import { emitObject } from "./emit";
import { reporting } from "./failures";
import type { Features } from "./features";
import type { ViewKind } from "./protocol";
import { reduce } from "./reduce";
import { type Subject, subjectOf } from "./subject";
import type { Address } from "./views/address";
import { showCompiled } from "./views/compiled";
import { withOtherFunction, withOtherKind } from "./views/pickers";
import { withoutLinks } from "./wording";

export function registerFileCommands(features: Features): vscode.Disposable {
  const { server, functions, views, graphs, runner } = features;
  const command = (name: string, action: string, work: (subject: Subject) => Promise<unknown>) =>
    vscode.commands.registerCommand(`nyllvm.${name}`, (argument: unknown) =>
      reporting(server, action, () => {
        const subject = subjectOf(graphs, argument);
        if (!subject) throw new Error("open a MIR file first.");
        return work(subject);
      }),
    );
  const viewCommand = (name: string, kind: ViewKind) =>
    command(name, "Show View", async ({ source, kind: shown, function: name }) => {
      // An open view keeps its scope. Compact MIR is for reading a file, so it starts with all of it.
      if (!shown && kind !== "mir") name ??= await functions.atCursor(source);
      await views.show({ source, kind, function: name });
      if (!shown && name !== undefined && (await functions.isShadowedAtCursor(source))) {
        const note = `Two functions are called ${name}. The view shows the first of that name.`;
        void vscode.window.showWarningMessage(withoutLinks(note));
      }
    });
  const changeView = (name: string, pick: (address: Address) => Promise<Address | undefined>) =>
    command(name, "Switch View", async (subject) => {
      const current: Address = { kind: "ir", ...subject };
      const address = await pick(current);
      if (address) await views.show(address, current);
    });

  return vscode.Disposable.from(
    viewCommand("showIr", "ir"),
    viewCommand("showOptimizedIr", "optimized"),
    viewCommand("showAssembly", "asm"),
    viewCommand("showCompactMir", "mir"),
    command("showCompiled", "Show MIR", async ({ source }) => {
      if (!isSource(source)) throw new Error("open a .hako file first.");
      await showCompiled(source);
    }),
    changeView("switchView", withOtherKind),
    changeView("selectFunction", (address) => withOtherFunction(functions, address)),
    command("showControlFlow", "Show Graph", async ({ source, function: name }) => {
      name ??= views.functionAtCursor();
      name ??= (await functions.atCursor(source)) ?? (await functions.pick(source));
      if (name !== undefined) await graphs.show(source, name);
    }),
    command("toggleFold", "Toggle Fold", async ({ source }) => {
      const view = views.shownFor(source);
      const isCompact = view?.kind === "mir" && !graphs.active;
      if (isCompact) await views.show({ ...view, fold: !view.fold });
      else if (!(await graphs.toggleFold(source)))
        await views.show({ source, kind: "mir", function: view?.function, fold: true });
    }),
    command("compareWithSource", "Compare with Source", ({ source }) => compareWithSource(features, source)),
    command("compareWithFile", "Compare with File", async ({ source }) => {
      const against = await pickFile(source, "The older file (JSON, dump or source)");
      if (against) await views.show({ source, kind: "diff", against });
    }),
    command("compareWithPrevious", "Compare", ({ source }) => views.show({ source, kind: "diff" })),
    command("emit", "Emit Object", ({ source }) => emitObject(server, source)),
    command("debug", "Debug", ({ source }) => debug(source)),
    command("reduceSource", "Reduce", ({ source }) => reduce(server, source)),
    command("run", "Run", async ({ source }) => {
      await saveIfSource(source);
      await runner.run(source);
      await graphs.refresh(source);
    }),
  );
}

/** The language client registers the server's commands. This gives them the editor's own views. */
export function interceptCommands(features: () => Features): Middleware["executeCommand"] {
  return (command, args, next): unknown => {
    const { server, views, graphs, runner } = features();
    const [uri, first, second] = args as [string, (string | null)?, (string | null)?];
    const source = () => vscode.Uri.parse(uri);
    switch (command) {
      case "nyllvm.showView":
        return reporting(server, "Show View", () =>
          views.show({ source: source(), kind: first as ViewKind, function: second ?? undefined }),
        );
      case "nyllvm.showGraph":
        return reporting(server, "Show Graph", () => graphs.show(source(), first ?? ""));
      case "nyllvm.runWitness":
        return reporting(server, "Run Witness", async () => {
          await runner.run(source(), first ?? undefined);
          await graphs.show(source(), first ?? "");
        });
      case "nyllvm.reduce":
        return reporting(server, "Reduce", () =>
          reduce(server, source(), first ?? undefined, second ?? undefined),
        );
      case "nyllvm.emitObject":
        return reporting(server, "Emit Object", () => emitObject(server, source(), first ?? undefined));
      default:
        return next(command, args);
    }
  };
}
