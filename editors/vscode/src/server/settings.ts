import * as vscode from "vscode";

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
    // The views, the graph and the status item all refresh on `nyllvm/status`.
    status: true,
  };
}

/** `reported` is the mode that the server last used, which may have come from `nyllvm.toml`. */
export async function toggleStrict(reported: string | undefined): Promise<void> {
  const settings = vscode.workspace.getConfiguration("nyllvm");
  const chosen = settings.get<string>("mode");
  const current = chosen === "project" ? reported : chosen;
  const { Workspace, Global } = vscode.ConfigurationTarget;
  const target = vscode.workspace.workspaceFolders ? Workspace : Global;
  await settings.update("mode", current === "lenient" ? "strict" : "lenient", target);
}
