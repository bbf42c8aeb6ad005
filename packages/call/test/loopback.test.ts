import { expect, test } from "vitest";
import { isLoopback } from "../src/index.ts";

test("localhost, all of 127.0.0.0/8 and ::1 are loopback", () => {
  const hosts = "localhost LocalHost 127.0.0.1 127.255.249.10 ::1 [::1] 0:0:0:0:0:0:0:1";
  expect(hosts.split(" ").filter((host) => !isLoopback(host))).toEqual([]);
});

test("what only looks like loopback is not", () => {
  const hosts =
    "127.0.0.1.example localhost.example xlocalhost 127.0.0.256 127.0.0.01 0177.0.0.1 128.0.0.1 " +
    "0.0.0.0 :: [::] ::11 1::1 [::1 [127.0.0.1] a@127.0.0.1 127.0.0.1:80 127.0.0.1\n ";
  expect(hosts.split(" ").filter(isLoopback)).toEqual([]);
});
