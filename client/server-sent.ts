/** Reads the server-sent events that Systole writes: a name, and one line of JSON. */
export async function* readServerSent(response: Response): AsyncGenerator<{ event: string; data: unknown }> {
  // Not every browser can iterate over a stream.
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  const decoder = new TextDecoder();
  let rest = "";
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const blocks = (rest + decoder.decode(chunk.value, { stream: true })).split("\n\n");
      rest = blocks.pop() as string;
      for (const block of blocks) {
        const [, event, data] = /^event: (\w+)\ndata: (.+)$/s.exec(block) ?? [];
        if (event && data) yield { event, data: JSON.parse(data) };
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
