import { createParser, type EventSourceMessage } from "eventsource-parser";
import { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";

type Bytes = ReadableStream<Uint8Array>;

/** Answers with events that are already encoded, as those of an agent are. */
export const eventStream = (body: Bytes): Response =>
  new Response(body, {
    headers: {
      "content-type": "text/event-stream; charset=utf-8",
      "cache-control": "no-cache, no-transform",
    },
  });

/** Answers with the events that `write` sends. */
export function writeEvents(url: string, write: (stream: SSEStreamingApi) => Promise<void>): Response {
  // Hono's headers lack `no-transform`, without which a proxy may compress the events and so hold them back.
  // They go to a context of their own, and only the body is taken.
  return eventStream(streamSSE(new Context(new Request(url)), write).body as Bytes);
}

/** Reads the events of a turn. Each has a name, and JSON as its data. */
export async function* readEvents(body: Bytes): AsyncGenerator<{ event: string; data: unknown }> {
  const decoder = new TextDecoder();
  const parsed: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => parsed.push(message) });
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    for (const { event, data } of parsed.splice(0)) if (event) yield { event, data: JSON.parse(data) };
  }
}
