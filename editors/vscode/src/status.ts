// The status item: the state of the server, and of the file in front.

import * as vscode from "vscode";
import type { MirFiles } from "./files";
import { modeOf } from "./mode";
import type { Compile, Status } from "./protocol";
import type { Server } from "./server/server";
import { counted } from "./wording";

const NAMES_SHOWN = 8;
const LINKS = {
  "nyllvm.toggleStrict": "Toggle Strict",
  "nyllvm.followProjectMode": "Use the Project's Mode",
  "nyllvm.restartServer": "Restart Server",
  "nyllvm.showLog": "Show Log",
};

interface Look {
  text: string;
  command: string;
  details?: string[];
  background?: "error" | "warning";
}

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly files: MirFiles,
    private readonly activeSource: () => vscode.Uri | undefined,
  ) {
    this.item.name = "nyllvm";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      files.onChange(() => this.render()),
      vscode.workspace.onDidChangeConfiguration(() => this.render()),
      server.onHealth(() => this.render()),
      vscode.window.onDidChangeActiveTextEditor(() => this.render()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.render()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private render(): void {
    if (this.server.health === "idle") return;
    const { item } = this;
    const { text, command, details = [], background } = this.look();
    const tooltip = new vscode.MarkdownString();
    tooltip.isTrusted = { enabledCommands: Object.keys(LINKS) };
    for (const detail of details) tooltip.appendText(detail).appendMarkdown("\n\n");
    const links = Object.entries(LINKS).map(([command, title]) => `[${title}](command:${command})`);
    item.text = text;
    item.command = command;
    item.tooltip = tooltip.appendMarkdown(links.join(" · "));
    item.backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
    item.show();
  }

  private look(): Look {
    const { health } = this.server;
    if (health === "failed") {
      return { text: "$(error) nyllvm: stopped", command: "nyllvm.restartServer", background: "error" };
    }
    if (health === "starting") return { text: "$(loading~spin) nyllvm", command: "nyllvm.showLog" };
    const status = this.files.get(this.activeSource());
    if (status?.outdated) {
      return {
        text: "$(warning) nyllvm: the file has changed on disk",
        command: "workbench.action.files.revert",
        details: ["VS Code has not noticed, so the text and its diagnostics are old. Click to reload them."],
        background: "warning",
      };
    }
    if (status) return withoutMir(status) ?? checked(status);
    const { latest } = this.files;
    return latest ? ofMode(latest) : { text: "nyllvm", command: "nyllvm.showLog" };
  }
}

function ofMode(status: Status): Required<Omit<Look, "background">> {
  const { mode, origin } = modeOf(status);
  const overridden = origin === "setting" && status.project;
  return {
    text: `nyllvm ${mode} (${origin})`,
    command: "nyllvm.toggleStrict",
    details: overridden
      ? [`The setting nyllvm.mode overrides nyllvm.toml, by which it is ${overridden.mode}.`]
      : [],
  };
}

function checked(status: Status): Look {
  const { errors, warnings, known, functions, recompiled, millis } = status;
  const { text, command, details } = ofMode(status);
  const faults = [
    errors > 0 && counted(errors, "error"),
    warnings > 0 && counted(warnings, "warning"),
    known > 0 && `${known} known`,
  ];
  const time = millis < 1 ? "<1" : Math.round(millis);
  const rest = recompiled.length > NAMES_SHOWN ? ` and ${recompiled.length - NAMES_SHOWN} more` : "";
  const names = recompiled.slice(0, NAMES_SHOWN).join(", ") || "none";
  const work = status.compile ? verdictsOf(status.compile) : `recompiled ${recompiled.length} in ${time} ms`;
  return {
    text: `${text}: ${faults.filter(Boolean).join(", ") || "no faults"} · ${work}`,
    command,
    details: [
      ...details,
      `Of ${counted(functions, "function")}, the last update recompiled ${names}${rest}.`,
    ],
  };
}

function verdictsOf({ verdicts }: Compile): string {
  if (!verdicts) return "$(loading~spin) proving";
  const { proved, miscompiled, notProved } = verdicts;
  const others = [
    miscompiled > 0 && `${miscompiled} miscompiled`,
    notProved > 0 && `${notProved} not proved`,
  ];
  return [`${proved} proved`, ...others].filter(Boolean).join(", ");
}

/** A source has no MIR to speak of until it has been compiled. */
function withoutMir({ compile }: Status): Look | undefined {
  const details = compile?.message ? [compile.message] : [];
  switch (compile?.state) {
    case "running":
      return { text: "$(loading~spin) nyllvm: compiling", command: "nyllvm.showLog" };
    case "failed":
      if (compile.setting !== null) {
        return {
          text: "$(error) nyllvm: no compiler",
          command: "nyllvm.enableCompiler",
          background: "error",
          details,
        };
      }
      return {
        text: "$(error) nyllvm: the compile failed",
        command: "workbench.actions.view.problems",
        background: "error",
        details,
      };
    case "off":
      return {
        text: `nyllvm: not compiled${vscode.workspace.isTrusted ? "" : " in Restricted Mode"}`,
        command: "nyllvm.enableCompiler",
        details: ["The compiler may run this folder's macros. Click to allow it."],
      };
    case "done":
    case undefined:
      return undefined;
  }
}
