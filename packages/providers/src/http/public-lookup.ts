import dns from "node:dns";
import type { LookupFunction } from "node:net";
import { isPublicAddress } from "./addresses.js";
import { PrivateAddressError } from "./errors.js";

/**
 * A socket's DNS lookup that gives only public addresses. The socket connects to what was checked here, so a name
 * cannot pass with one answer and then be reached at another.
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
