// Cheap tests of what a text is, for when there is no server to ask. The server has the last word.

export const JSON_LANGUAGES = ["json", "jsonc"];
export const DUMP_LANGUAGE = "hakorune-mir";

/** How much of a file the tests need. A dump may come after a long log. */
export const HEAD = 1 << 20;

export function mayBeMirJson(text: string): boolean {
  return text.includes('"functions"') && text.includes('"blocks"');
}

/** LLVM and rustc also write `*.mir`. LLVM's is YAML that may quote IR, and rustc's has no `define`. */
export function isDump(text: string): boolean {
  if (/^[ \t]*; MIR Module:/m.test(text)) return true;
  const hasFunction = /^[ \t]*define [^@\n]*@.*\{[ \t]*\r?\n(?:[ \t]*(?:;.*)?\r?\n)*[ \t]*bb\d+:/m.test(text);
  return hasFunction && !/^(?:--- \||name: )/m.test(text);
}
