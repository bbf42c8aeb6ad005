const NEWLINE = 0x0a;

/**
 * Splits a stream into MCP messages, each with its newline, as bytes. `readline` would also split
 * at a U+2028 inside a string, and would repair text that is not UTF-8.
 */
export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  for await (let chunk of stream) {
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...parts, chunk.subarray(0, end + 1)]);
      parts = [];
      chunk = chunk.subarray(end + 1);
    }
    parts.push(chunk);
  }
}
