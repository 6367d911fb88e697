import * as vscode from "vscode";
import { expand } from "./binary";

/** The settings in the form that the server reads. */
export function serverSettings(): object {
  const settings = vscode.workspace.getConfiguration("nyllvm");
  const mode = settings.get<string>("mode");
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
      path: compilerPath(),
    },
    // The views, the graph and the status item all refresh on `nyllvm/status`.
    status: true,
    mirViews: true,
  };
}

/** The same settings for the debug adapter, which VS Code starts only in a trusted workspace. */
export function adapterFlags(): string[] {
  const settings = vscode.workspace.getConfiguration("nyllvm");
  const [mode, compiler] = [settings.get<string>("mode"), compilerPath()];
  return [
    "--dap",
    `--compiler-timeout=${settings.get<number | null>("compiler.timeout") ?? 60}`,
    ...(compiler ? [`--compiler=${compiler}`] : []),
    ...(mode === "strict" || mode === "lenient" ? [`--${mode}`] : []),
  ];
}

function compilerPath(): string | undefined {
  const compiler = vscode.workspace.getConfiguration("nyllvm").get<string | null>("compiler.path");
  return compiler ? (expand(compiler, trustedFolder()) ?? compiler) : undefined;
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
