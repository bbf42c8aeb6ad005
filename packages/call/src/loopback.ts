const NAME_OR_IPV4 = /^(localhost|127(\.(25[0-5]|(2[0-4]|1\d|[1-9])?\d)){3})$/i;
const IPV6 = /^(?:([\d:]+)|\[([\d:]+)\])$/;

/**
 * Whether a host, as a URL or a config writes it, is `localhost`, in 127.0.0.0/8, or `::1`. Odd
 * forms of IPv4, such as `0177.0.0.1`, do not count: systems differ on where they lead.
 */
export function isLoopback(host: string): boolean {
  const [, bare, ipv6 = bare] = IPV6.exec(host) ?? [];
  if (ipv6 === undefined) return NAME_OR_IPV4.test(host);
  return URL.parse(`http://[${ipv6}]`)?.hostname === "[::1]";
}
