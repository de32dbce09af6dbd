import dgram from "node:dgram";
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";

function refuse(): never {
  throw new Error("systole check gives the app no network.");
}

/**
 * Blocks all connections. Node's permission model blocks files and other programs, but not the network in all versions.
 */
export function cutOffNetwork(): void {
  // HTTP, TLS and WebSockets all connect through this one method.
  net.Socket.prototype.connect = refuse;
  net.Server.prototype.listen = refuse;
  Object.assign(dgram.Socket.prototype, { bind: refuse, connect: refuse, send: refuse });
  for (const resolver of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype])
    for (const name of Object.getOwnPropertyNames(resolver))
      if (/^(lookup|resolve|reverse)/.test(name)) Object.assign(resolver, { [name]: refuse });
  globalThis.fetch = async () => refuse();
  syncBuiltinESMExports();
}

/** Makes `Date` report the rehearsal's virtual time, since an action may read it. */
export function useVirtualDate(time: { now: number }): void {
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, subclass) =>
      Reflect.construct(target, args.length > 0 ? args : [time.now], subclass),
    get: (target, key) => (key === "now" ? () => time.now : Reflect.get(target, key)),
  });
}

/** Stands in for a binding or a platform module. It can be called, constructed and extended, and does nothing. */
export function inert(): object {
  return new Proxy(function nothing() {}, {
    get: (target, key) =>
      typeof key === "symbol" || key === "prototype"
        ? Reflect.get(target, key)
        : key === "then"
          ? undefined
          : inert(),
    apply: () => inert(),
  });
}
