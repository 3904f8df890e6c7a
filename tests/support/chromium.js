import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/**
 * Starts the headless Chromium on PATH. It can reach only 127.0.0.1, which is also where `hosts` lead.
 * @param {string[]} hosts
 */
export function launchChromium(hosts = []) {
  const rules = [...hosts.map((host) => `MAP ${host} 127.0.0.1`), "MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1"];
  return chromium.launch({
    executablePath: process.env.PATH.split(delimiter)
      .map((directory) => join(directory, "chromium"))
      .find(existsSync),
    args: ["--disable-gpu", "--disable-quic", `--host-resolver-rules=${rules.join(", ")}`],
  });
}
