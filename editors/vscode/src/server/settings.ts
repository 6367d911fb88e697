import * as vscode from "vscode";
import { expand } from "./binary";

/** The settings in the form that the server reads. */
export function serverSettings(): object {
  const settings = vscode.workspace.getConfiguration("nyllvm");
  const mode = settings.get<string>("mode");
  const compiler = settings.get<string | null>("compiler.path");
  return {
    mode: mode === "project" ? undefined : mode,
    allow: settings.get("allow"),
    deny: settings.get("deny"),
    watch: settings.get("watch"),
    inlayHints: settings.get("inlayHints"),
    codeLens: settings.get("codeLens"),
    compiler: {
      // The compiler may run the macros of the folder that it starts in.
      enabled: vscode.workspace.isTrusted && settings.get("compiler.enabled"),
      timeout: settings.get("compiler.timeout"),
      path: compiler ? (expand(compiler, trustedFolder()) ?? compiler) : undefined,
    },
    // The views, the graph and the status item all refresh on `nyllvm/status`.
    status: true,
    mirViews: true,
  };
}

export function trustedFolder(): string | undefined {
  return vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
}

export function maxSteps(): number | undefined {
  return vscode.workspace.getConfiguration("nyllvm").get<number | null>("run.maxSteps") ?? undefined;
}

export function writeFiles(): boolean {
  return vscode.workspace.getConfiguration("nyllvm").get<boolean>("run.writeFiles") === true;
}
