import dns from "node:dns";
import type { LookupFunction } from "node:net";
import { isPublicAddress } from "./addresses.js";
import { PrivateAddressError } from "./errors.js";

/**
 * A DNS lookup for sockets that returns only public addresses. The socket connects to the address that was checked
 * here, so a name cannot pass the check with one address and then resolve to another (DNS rebinding).
 */
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  dns.lookup(hostname, { ...options, all: true }, (error, addresses) => {
    if (error) return callback(error, []);
    const allowed = addresses.filter(({ address }) => isPublicAddress(address));
    const [first] = allowed;
    if (!first) callback(new PrivateAddressError(hostname), []);
    else if (options.all) callback(null, allowed);
    else callback(null, first.address, first.family);
  });
};
