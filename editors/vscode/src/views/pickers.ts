// Changing what an open view shows.

import * as vscode from "vscode";
import type { Functions } from "../functions";
import type { ViewKind } from "../protocol";
import { type Address, KINDS } from "./address";

const SWITCHABLE: ViewKind[] = ["ir", "optimized", "asm", "mir"];

export async function withOtherKind(address: Address): Promise<Address | undefined> {
  const items = SWITCHABLE.map((kind) => choice({ label: KINDS[kind].label }, address, { kind }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "View" }))?.address;
}

export async function withOtherFunction(
  functions: Functions,
  address: Address,
): Promise<Address | undefined> {
  const choices = await functions.choices(address.source);
  const items = [
    choice({ label: "Whole module" }, address, { function: undefined }),
    ...choices.map((item) => choice(item, address, { function: item.label })),
  ];
  return (await vscode.window.showQuickPick(items, { placeHolder: "Function" }))?.address;
}

function choice(item: vscode.QuickPickItem, current: Address, change: Partial<Address>) {
  const address = { ...current, ...change };
  const isCurrent = address.kind === current.kind && address.function === current.function;
  return { ...item, address, description: isCurrent ? "shown now" : item.description };
}
