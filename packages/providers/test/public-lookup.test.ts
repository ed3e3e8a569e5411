import dns from "node:dns";
import { expect, onTestFinished, test, vi } from "vitest";
import { publicLookup } from "../src/http/public-lookup.js";

test("a name with public and private addresses gives only the public ones", () => {
  const addresses = [
    { address: "10.0.0.1", family: 4 },
    { address: "2606:4700::1111", family: 6 },
  ];
  const lookup = vi.spyOn(dns, "lookup").mockImplementation((_name, _options, done) => done(null, addresses));
  onTestFinished(() => lookup.mockRestore());
  const done = vi.fn();
  publicLookup("mixed.test", { all: true }, done);
  publicLookup("mixed.test", {}, done);
  expect(done.mock.calls).toEqual([
    [null, [addresses[1]]],
    [null, "2606:4700::1111", 6],
  ]);
});
