import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { it } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const ROOT = join(__dirname, "../..");
const GRAMMAR = join(ROOT, "syntaxes/hako.json");

const wasm = readFileSync(createRequire(__filename).resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new Registry({
  onigLib: loadWASM(wasm).then(() => ({
    createOnigScanner: (patterns: string[]) => new OnigScanner(patterns),
    createOnigString: (text: string) => new OnigString(text),
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
});

/** Each coloured token as `text=scope`, and whether a string or a comment is left open. */
async function colour(text: string): Promise<{ tokens: string[]; isOpen: boolean }> {
  const grammar = await registry.loadGrammar("source.hakorune");
  assert.ok(grammar);
  const tokens: string[] = [];
  let state = INITIAL;
  for (const line of text.split("\n")) {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens.filter(({ scopes }) => scopes.length > 1)) {
      tokens.push(`${line.slice(startIndex, endIndex)}=${scopes.at(-1) ?? ""}`);
    }
  }
  return { tokens, isOpen: state.depth > 1 };
}

it("every form of a source is coloured for what it is", async () => {
  const { tokens, isOpen } = await colour(
    readFileSync(join(ROOT, "../../fixtures/syntax/every-form.hako"), "utf8"),
  );
  const expected = [
    "shop.stock=entity.name.namespace",
    "../lib/prices.hako=string.quoted.double",
    "record=storage.type",
    "Basket=entity.name.type",
    "@rune=storage.type.annotation",
    "ratio=variable.other",
    "once=storage.modifier",
    "guard let=keyword.control",
    "200u8=constant.numeric",
    "half=entity.name.function",
    'a "b"=string.quoted.single',
    "# and another=comment.line",
    "me=variable.language",
  ];
  assert.deepEqual(
    expected.filter((token) => !tokens.includes(token)),
    [],
  );
  assert.equal(isOpen, false);
});

it("a word that only May reserves is a name where it is used as one", async () => {
  const { tokens } = await colour("guard = type + record.get(once)");
  assert.deepEqual(
    tokens.filter((token) => /=(storage|keyword\.control)/.test(token)),
    [],
  );
});

it("a string may hold what would begin a comment", async () => {
  const { tokens } = await colour('"a // \\" # b" // c');
  assert.deepEqual(
    tokens.filter((token) => token.includes("=comment")),
    ["// c=comment.line"],
  );
});
