export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification turns `[text](command:…)` into a link, which text from a file must not become. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
