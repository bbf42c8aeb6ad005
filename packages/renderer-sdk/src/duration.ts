import type { Locale } from "./capabilities.ts";
import { wording } from "./wording/index.ts";

/** A length of time at a glance: "45 s", "10 min", "1 h 30 min". */
export function formatDuration(milliseconds: number, locale: Locale = "en"): string {
  const { units } = wording(locale).cards;
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 120 && seconds !== 60) return `${seconds} ${units.seconds}`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} ${units.minutes}`;
  const hours = `${Math.floor(minutes / 60)} ${units.hours}`;
  return minutes % 60 === 0 ? hours : `${hours} ${minutes % 60} ${units.minutes}`;
}
