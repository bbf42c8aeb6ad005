import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";

/**
 * A reverse proxy on loopback that ends TLS, takes `prefix` off each path, and keeps the Host
 * header. Set `target` to the gate's address. A process trusts it once it has `env`.
 */
export async function startProxy(folder, prefix) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const selfSigned = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=proxy";
  const names = ["-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...selfSigned.split(" "), ...names, "-keyout", key, "-out", cert], {
    stdio: "pipe",
  });

  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) });
  server.on("request", (incoming, response) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith(`${prefix}/`)) return void response.writeHead(404).end();
    const onward = request(
      proxy.target + url.slice(prefix.length),
      { method, headers },
      (answer) => {
        response.writeHead(answer.statusCode, answer.headers);
        pipeline(answer, response, () => {});
      },
    );
    onward.on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
    incoming.pipe(onward);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const proxy = {
    url: `https://127.0.0.1:${server.address().port}${prefix}`,
    env: { NODE_EXTRA_CA_CERTS: cert },
    target: "",
  };
  return proxy;
}
