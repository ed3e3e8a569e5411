import { BlockList, isIP } from "node:net";

/** IPv4 ranges that are not reachable from the internet, by IANA's special-purpose registry, and multicast. */
const RESERVED_IPV4 = [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.0.2.0/24",
  "192.88.99.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "198.51.100.0/24",
  "203.0.113.0/24",
  "224.0.0.0/3",
];

/** A `BlockList` applies its IPv4 rules to IPv4-mapped addresses by itself, but not to those of NAT64. */
const RESERVED = subnets([
  ...RESERVED_IPV4,
  ...RESERVED_IPV4.map(behindNat64),
  "2001::/23",
  "2001:db8::/32",
  "2002::/16",
  "3fff::/20",
]);

/** Global unicast, and the two ranges that stand for IPv4 addresses. No other IPv6 address is public. */
const ROUTED_IPV6 = subnets(["2000::/3", "::ffff:0:0/96", "64:ff9b::/96"]);

/** A connection to the unspecified address also reaches this machine. */
const LOOPBACK = subnets(["127.0.0.0/8", "0.0.0.0/32", "::1/128", "::/128"]);

/** Whether an IP address belongs to the public internet. False for any other text. */
export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 0 || contains(RESERVED, address)) return false;
  return isIP(address) === 4 || contains(ROUTED_IPV6, address);
}

/** Whether a URL's hostname means this machine, as far as can be told without DNS. */
export function isLoopbackHost(hostname: string): boolean {
  const address = addressIn(hostname);
  return address === undefined ? /(^|\.)localhost\.?$/.test(hostname) : contains(LOOPBACK, address);
}

/** Whether a URL's hostname is known not to be public, as far as can be told without DNS. */
export function isPrivateHost(hostname: string): boolean {
  const address = addressIn(hostname);
  return address === undefined ? isLoopbackHost(hostname) : !isPublicAddress(address);
}

function addressIn(hostname: string): string | undefined {
  const address = hostname.replace(/^\[(.*)\]$/, "$1");
  return isIP(address) === 0 ? undefined : address;
}

function behindNat64(range: string): string {
  const [address, bits] = range.split("/");
  return `64:ff9b::${address}/${96 + Number(bits)}`;
}

function subnets(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [address = "", bits] = range.split("/");
    list.addSubnet(address, Number(bits), familyOf(address));
  }
  return list;
}

function contains(list: BlockList, address: string): boolean {
  return list.check(address, familyOf(address));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 4 ? "ipv4" : "ipv6";
}
