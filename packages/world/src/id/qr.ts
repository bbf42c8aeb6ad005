import QRCode from "qrcode";

// A screen is never scuffed, and the lowest error correction gives the largest squares.
const errorCorrectionLevel = "L";

export function qrPng(link: string): Promise<Uint8Array> {
  return QRCode.toBuffer(link, { errorCorrectionLevel, scale: 8 });
}

export function qrForTerminal(link: string): Promise<string> {
  return QRCode.toString(link, { errorCorrectionLevel, type: "terminal", small: true });
}
