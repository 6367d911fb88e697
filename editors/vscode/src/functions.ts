// Which function a command is about.

import * as vscode from "vscode";
import { cursorOf, editorsOf, fileName } from "./editors";
import { contains } from "./ranges";
import type { Server } from "./server/server";

export async function functionsOf(server: Server, source: vscode.Uri) {
  const textDocument = await server.identify(source);
  return (await server.request("textDocument/documentSymbol", { textDocument })) ?? [];
}

export async function functionAtCursor(server: Server, source: vscode.Uri): Promise<string | undefined> {
  const editor = editorsOf(source)[0];
  if (!editor) return undefined;
  const cursor = cursorOf(editor);
  return (await functionsOf(server, source)).find(({ range }) => contains(range, cursor))?.name;
}

export async function pickFunction(server: Server, source: vscode.Uri): Promise<string | undefined> {
  const names = (await functionsOf(server, source)).map(({ name }) => name);
  if (names.length === 0) throw new Error(`${fileName(source)} has no MIR functions.`);
  return names.length === 1 ? names[0] : vscode.window.showQuickPick(names, { placeHolder: "Function" });
}
