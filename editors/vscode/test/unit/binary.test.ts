import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, describe, it } from "node:test";
import { chooseServer, findServer, type Places, versionOf } from "../../src/server/binary";

describe("finding the server", () => {
  const root = mkdtempSync(path.join(tmpdir(), "nyllvm-binary-"));
  after(() => rmSync(root, { recursive: true }));

  const program = (name: string, output = "nyllvm-lsp 1.2.3") => {
    const file = path.join(root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `#!/bin/sh\necho ${output}\n`, { mode: 0o755 });
    return file;
  };
  const [bundled, onPath, built] = [
    program("dist/nyllvm-lsp"),
    program("bin/nyllvm-lsp"),
    program("target/lsp"),
  ];
  const searchPath = path.dirname(onPath);
  const find = (places: Partial<Places>) =>
    findServer({ setting: "", trustedFolder: root, searchPath: "", bundled, ...places });

  it("takes the setting, then PATH, then its own", () => {
    assert.equal(find({ setting: built, searchPath }), built);
    assert.equal(find({ setting: "nyllvm-lsp", searchPath }), onPath);
    assert.equal(find({ searchPath }), onPath);
    assert.equal(find({}), bundled);
  });

  it("resolves a relative setting only in a trusted folder", () => {
    assert.equal(find({ setting: "target/lsp" }), built);
    assert.equal(find({ setting: "${workspaceFolder}/target/lsp" }), built);
    assert.throws(() => find({ setting: "target/lsp", trustedFolder: undefined }), /trusted workspace/);
  });

  it("ignores relative entries of PATH", () => {
    assert.equal(find({ searchPath: path.relative(".", searchPath) }), bundled);
  });

  it("says what to do when there is none", () => {
    assert.throws(() => find({ setting: root }), /not an executable file/);
    assert.throws(() => find({ bundled: path.join(root, "absent") }), /set nyllvm\.server\.path/);
  });

  it("passes over an older server on PATH, and refuses one that the setting names", async () => {
    const older = program("older/nyllvm-lsp", "nyllvm-lsp 0.9.0");
    const places = { setting: "", trustedFolder: root, searchPath: path.dirname(older), bundled };
    assert.equal((await chooseServer(places, "0.9.0")).binary, older);
    assert.equal((await chooseServer(places, "0.10.0")).binary, bundled);
    await assert.rejects(
      chooseServer({ ...places, setting: older }, "0.10.0"),
      /0\.9\.0, and .* needs 0\.10\.0/,
    );
  });

  it("refuses another program", async () => {
    assert.equal(await versionOf(bundled), "nyllvm-lsp 1.2.3");
    await assert.rejects(versionOf(program("other", "other 1.0")), /it is not nyllvm-lsp/);
  });
});
