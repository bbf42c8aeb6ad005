import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import jsQR from "jsqr";
import { expect, onTestFinished } from "vitest";
import { MAIN } from "./gate.ts";

export const KEYS = {
  enter: "\r",
  escape: "\u001B",
  tab: "\t",
  up: "\u001B[A",
  down: "\u001B[B",
  right: "\u001B[C",
  left: "\u001B[D",
  end: "\u001B[F",
  pageDown: "\u001B[6~",
  ctrlC: "\u0003",
};

/** Brightness, from 0 to 255. Like many real ones, each theme has its own "black" and "white". */
const THEMES = {
  dark: { foreground: 220, background: 20, black: 70, white: 110 },
  light: { foreground: 30, background: 250, black: 110, white: 90 },
};
const PIXELS_PER_COLUMN = 4;

/** Runs Node in a real pseudo-terminal, whose screen a terminal emulator keeps. */
export function openTerminal(args, { env, cwd, columns = 80, rows = 24 }) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const child = spawn(process.execPath, args, {
    name: "xterm-256color",
    cols: columns,
    rows,
    cwd,
    env,
  });
  let bells = 0;
  let running = true;
  child.onData((data) => emulator.write(data));
  emulator.onData((reply) => running && child.write(reply));
  emulator.onBell(() => (bells += 1));
  const exited = new Promise((resolve) =>
    child.onExit(({ exitCode }) => {
      running = false;
      emulator.write("", () => resolve(exitCode));
    }),
  );
  onTestFinished(async () => {
    if (running) child.kill("SIGKILL");
    await exited;
  });

  const line = (row) => emulator.buffer.active.getLine(emulator.buffer.active.baseY + row);
  const lines = () =>
    Array.from({ length: emulator.rows }, (_, row) => line(row).translateToString(true).trimEnd());
  const text = () => lines().join("\n");
  return {
    emulator,
    exited,
    lines,
    text,
    bells: () => bells,
    press: (...keys) => child.write(keys.join("")),
    /** Waits until the screen shows it. */
    shows: (wanted) => expect.poll(text).toMatch(wanted),
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    /** What a phone's camera would read from the screen, on a `dark` or a `light` terminal. */
    scan: (theme) => scan(line, emulator, THEMES[theme]),
  };
}

/** `countersign tui` in the sandbox of a practice gate, once it has connected. */
export async function openTui({ env, cwd }, size = {}) {
  const tui = openTerminal([MAIN, "tui"], { env, cwd, ...size });
  await tui.shows("Connected as");
  return tui;
}

function scan(line, { cols, rows }, theme) {
  const [width, height] = [(cols + 2) * PIXELS_PER_COLUMN, (rows + 2) * 2 * PIXELS_PER_COLUMN];
  const pixels = new Uint8ClampedArray(width * height * 4).fill(theme.background);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < cols; column++) {
      for (const [half, shade] of halvesOf(line(row).getCell(column), theme).entries()) {
        for (let y = 0; y < PIXELS_PER_COLUMN; y++) {
          const top = (2 * (row + 1) + half) * PIXELS_PER_COLUMN + y;
          const start = (top * width + (column + 1) * PIXELS_PER_COLUMN) * 4;
          pixels.fill(shade, start, start + PIXELS_PER_COLUMN * 4);
        }
      }
    }
  }
  // Many phones cannot read a code that is light on dark.
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}

function halvesOf(cell, theme) {
  const palette = { 0: theme.black, 7: theme.white, 15: theme.white, 16: 0, 231: 255 };
  const ink = cell.isFgDefault() ? theme.foreground : (palette[cell.getFgColor()] ?? 128);
  const paper = cell.isBgDefault() ? theme.background : (palette[cell.getBgColor()] ?? 128);
  const blocks = { "▀": [ink, paper], "▄": [paper, ink], "█": [ink, ink] };
  return blocks[cell.getChars()] ?? [paper, paper];
}
