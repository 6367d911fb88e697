// Changing what an open view shows.

import * as vscode from "vscode";
import { functionsOf } from "../functions";
import type { ViewKind } from "../protocol";
import type { Server } from "../server/server";
import { type Address, KINDS } from "./address";

export async function withOtherKind(address: Address): Promise<Address | undefined> {
  const items = (Object.keys(KINDS) as ViewKind[]).map((kind) =>
    choice(KINDS[kind].label, address, { kind }),
  );
  return (await vscode.window.showQuickPick(items, { placeHolder: "View" }))?.address;
}

export async function withOtherFunction(server: Server, address: Address): Promise<Address | undefined> {
  const functions = await functionsOf(server, address.source);
  const items = [
    choice("Whole module", address, { function: undefined }),
    ...functions.map(({ name }) => choice(name, address, { function: name })),
  ];
  return (await vscode.window.showQuickPick(items, { placeHolder: "Function" }))?.address;
}

function choice(label: string, current: Address, change: Partial<Address>) {
  const address = { ...current, ...change };
  const isCurrent = address.kind === current.kind && address.function === current.function;
  return { label, address, description: isCurrent ? "shown now" : undefined };
}
