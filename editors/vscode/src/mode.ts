// The `nyllvm.mode` setting, which is left unset whenever that gives the mode that is wanted.

import * as vscode from "vscode";
import type { Status } from "./protocol";

function target(): vscode.ConfigurationTarget {
  const { Workspace, Global } = vscode.ConfigurationTarget;
  return vscode.workspace.workspaceFolders ? Workspace : Global;
}

/** The user's own value, if the workspace's would go over it. */
function inherited(settings: vscode.WorkspaceConfiguration): string {
  const value = vscode.workspace.workspaceFolders && settings.inspect<string>("mode")?.globalValue;
  return value ?? "project";
}

async function choose(mode: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("nyllvm");
  await settings.update("mode", mode === inherited(settings) ? undefined : mode, target());
}

export function followProject(): Promise<void> {
  return choose("project");
}

/** The setting is read here, since no status follows its change while there is no MIR file. */
export function modeOf(status: Status | undefined): { mode: string; origin: string } {
  const chosen = vscode.workspace.getConfiguration("nyllvm").get<string>("mode", "project");
  return chosen === "project" ? withoutSetting(status) : { mode: chosen, origin: "setting" };
}

function withoutSetting(status: Status | undefined): { mode: string; origin: string } {
  return status?.project
    ? { mode: status.project.mode, origin: "nyllvm.toml" }
    : { mode: "strict", origin: "default" };
}

export function toggleStrict(status: Status | undefined): Promise<void> {
  const wanted = modeOf(status).mode === "lenient" ? "strict" : "lenient";
  return choose(wanted === withoutSetting(status).mode ? "project" : wanted);
}
