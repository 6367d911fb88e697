import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { it } from "node:test";
import { contributes, version } from "../../package.json";
import { withoutConstraints } from "../../scripts/schema";
import { serverBinary } from "../../scripts/vsix";
import { versionOf } from "../../src/server/binary";
import { lineOf, NOT_DOMINATED } from "../support/programs";

it("the extension has its server's version", async () => {
  assert.equal((await versionOf(serverBinary())).split(" ")[1], version);
});

it("the problem matcher reads the checker's short format", () => {
  const args = ["--check", "--format", "short", "-"];
  const { stdout, stderr } = spawnSync(serverBinary(), args, { input: NOT_DOMINATED, encoding: "utf8" });
  const pattern = contributes.problemMatchers[0]?.pattern;
  assert.ok(pattern);
  const match = new RegExp(pattern.regexp, "m").exec(stdout + stderr) ?? [];
  assert.deepEqual(
    [pattern.file, pattern.line, pattern.column, pattern.severity, pattern.code].map((group) => match[group]),
    ["<stdin>", String(lineOf(NOT_DOMINATED, '"rhs": 9')), "69", "error", "not-dominated"],
  );
  assert.match(match[pattern.message] ?? "", /v9/);
});

it("the packaged schema keeps descriptions and conditions, and no constraint", () => {
  const condition = { required: ["op"], properties: { op: { const: "ret" } } };
  const schema = {
    required: ["type"],
    properties: { type: { description: "A key named like a keyword.", type: "string" } },
    additionalProperties: false,
    allOf: [{ if: condition, then: { minItems: 1 } }],
  };
  assert.deepEqual(withoutConstraints(schema), {
    properties: { type: { description: "A key named like a keyword." } },
    additionalProperties: true,
    allOf: [{ if: condition, then: {} }],
  });
});
