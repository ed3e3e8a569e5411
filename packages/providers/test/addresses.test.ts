import { expect, test } from "vitest";
import { isLoopbackHost, isPrivateHost, isPublicAddress } from "../src/http/addresses.js";

const words = (text: string) => text.trim().split(/\s+/);

// These only classify text. Nothing here is connected to.
test.each(
  words(`
    1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255
    2606:4700::1111 2001:4860::1 ::ffff:1.1.1.1 ::ffff:101:101 64:ff9b::101:101`),
)("%s is public", (address) => {
  expect(isPublicAddress(address)).toBe(true);
});

test.each(
  words(`
    0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.2 169.254.0.1 172.16.0.0 172.31.255.255 192.0.0.1 192.168.1.1 198.18.0.1
    203.0.113.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fc00::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1
    ::ffff:127.0.0.1 ::ffff:a00:1 0:0:0:0:0:FFFF:C0A8:101 64:ff9b::a00:1 64:ff9b:1::1 2001::1 2001:db8::1
    2002:a00:1::1 example.com`),
)("%s is not public", (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

test.each([
  ["localhost", true, true],
  ["LOCALHOST.", true, true],
  ["app.localhost", true, true],
  ["127.1", true, true],
  ["0x7f000002", true, true],
  ["0.0.0.0", true, true],
  ["[::1]", true, true],
  ["[::ffff:127.0.0.1]", true, true],
  ["10.0.0.1", false, true],
  ["[fd12::1]", false, true],
  ["1.1.1.1", false, false],
  ["[2606:4700::1111]", false, false],
  ["localhost.example", false, false],
  ["notlocalhost", false, false],
])("the host %s: loopback is %s, and private is %s", (host, loopback, isPrivate) => {
  const { hostname } = new URL(`http://${host}/`);
  expect([isLoopbackHost(hostname), isPrivateHost(hostname)]).toEqual([loopback, isPrivate]);
});
