// Telling the user that a command failed, with a button for what to do next.

import * as vscode from "vscode";
import { ResponseError } from "vscode-languageclient";
import { jumpTo } from "./editors";
import type { Remedy } from "./protocol";
import { type Server, ServerStopped } from "./server/server";
import { reason, withoutLinks } from "./wording";

export function dataOf(error: unknown): Remedy {
  return (error instanceof ResponseError ? (error.data as Remedy | undefined) : undefined) ?? {};
}

export async function reporting(server: Server, action: string, work: () => Promise<unknown>) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ServerStopped) server.notice.post();
    else void report(`${action}: ${explained(error)}`, dataOf(error));
    return undefined;
  }
}

/** The server knows only that compiling is off, and not that the cause is a lack of trust. */
export function explained(error: unknown): string {
  return dataOf(error).setting === "compiler.enabled" && !vscode.workspace.isTrusted
    ? "the compiler starts only in a trusted workspace, since it may run the folder's macros."
    : reason(error);
}

export async function enableCompiler(): Promise<void> {
  if (vscode.workspace.isTrusted) await openSetting("compiler");
  else await vscode.commands.executeCommand("workbench.trust.manage");
}

function openSetting(name: string) {
  return vscode.commands.executeCommand("workbench.action.openSettings", `nyllvm.${name}`);
}

/** A notification without a button shows only its first line, so each has one. */
async function report(message: string, data: Remedy): Promise<void> {
  const remedy = await vscode.window.showErrorMessage(withoutLinks(message), remedyFor(data));
  await remedy?.run();
}

function remedyFor({ location, setting }: Remedy): { title: string; run: () => unknown } {
  if (location) {
    return { title: "Go to Error", run: () => jumpTo(vscode.Uri.parse(location.uri), location.range) };
  }
  if (setting === "compiler.enabled") return { title: "Allow Compiling", run: enableCompiler };
  if (setting) return { title: "Open Settings", run: () => openSetting(setting) };
  return { title: "Close", run: () => undefined };
}
