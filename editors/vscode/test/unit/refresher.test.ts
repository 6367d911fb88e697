import assert from "node:assert/strict";
import { it } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Refresher } from "../../src/refresher";

it("a burst of refreshes costs two runs, and the last sees the last state", async () => {
  const seen: number[] = [];
  let state = 0;
  const refresher = new Refresher(async () => {
    seen.push(state);
    await setImmediate();
  });
  const requests = [];
  for (state = 1; state < 10; state++) requests.push(refresher.request());
  await Promise.all(requests);
  assert.deepEqual(seen, [1, 10]);
});
