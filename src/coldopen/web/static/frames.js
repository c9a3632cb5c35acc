// A reel's frames, which the server sends as JPEGs. They are kept by the part that they belong
// to, and a part keeps its address while it looks the same, so an edit fetches only what it changed.

import { request, url } from "./api.js";

const KEPT = 4000; // about 150 MB
const DECODED = 24;
const NEAR = 25; // a frame this far down the running request is worth waiting for

const blobs = new Map();
const bitmaps = new Map(); // undefined while one is being decoded
let wanted = () => /** @type {ReturnType<typeof locate>[]} */ ([]);
let sparing = false;
let running;

export const arrivals = new EventTarget();

/** {part, index, key} for a frame of a reel. */
export function locate(reel, frame) {
  const part = reel.parts.findLast(({ at }) => at <= frame);
  part.key ??= JSON.stringify(part.query);
  return { part, index: frame - part.at, key: `${part.key}${frame - part.at}` };
}

export const has = ({ key }) => blobs.has(key);

/** The decoded frame. If it is not ready, it is started on, and `arrivals` will say when it is. */
export function bitmap({ key }) {
  if (blobs.has(key) && !bitmaps.has(key)) {
    bitmaps.set(key, undefined);
    createImageBitmap(blobs.get(key)).then((image) => {
      if (bitmaps.has(key)) bitmaps.set(key, image);
      arrivals.dispatchEvent(new Event("frame"));
    });
    if (bitmaps.size > DECODED) {
      const [[oldest, image]] = bitmaps;
      image?.close();
      bitmaps.delete(oldest);
    }
  }
  return bitmaps.get(key);
}

/** `list()` gives the frames needed, most urgent first. With `only`, a part is not read on past them. */
export function want(list, only) {
  wanted = list;
  sparing = only;
  if (!running) return fetchMissing();
  const urgent = list()
    .slice(0, NEAR)
    .find((frame) => !has(frame));
  const distance = urgent?.part.key === running.part.key ? urgent.index - running.index : -1;
  if (!urgent || (distance >= 0 && distance <= NEAR)) return;
  // A request's first frame is let through, or during a drag none would ever show.
  if (running.index > running.first) running.controller.abort();
  else running.unwanted = true;
}

async function fetchMissing() {
  const { part, index } = wanted().find((frame) => !has(frame)) ?? {};
  if (!part) return;
  running = { part, index, first: index, controller: new AbortController() };
  const { signal } = running.controller;
  try {
    const response = await request(url(part.path, { ...part.query, first: index }), { signal });
    for await (const jpeg of pieces(response.body.getReader())) {
      blobs.set(`${part.key}${running.index++}`, new Blob([jpeg], { type: "image/jpeg" }));
      if (blobs.size > KEPT) blobs.delete(blobs.keys().next().value);
      if (running.unwanted) {
        arrivals.dispatchEvent(new CustomEvent("passing", { detail: new Blob([jpeg]) }));
        running.controller.abort();
        return;
      }
      arrivals.dispatchEvent(new Event("frame"));
      const stoppable = sparing || part.path === "excerpt"; // which may run for minutes
      if (stoppable && wanted().every(has)) running.controller.abort();
    }
    if (running.index < part.frames) throw new Error("Part of the film could not be read.");
  } catch (error) {
    if (signal.aborted) return;
    wanted = () => [];
    if (!error.conflict && !error.away) throw error; // else a newer plan is on its way
  } finally {
    running = undefined;
    fetchMissing();
  }
}

/** Split a stream in which each piece follows its length in four bytes. */
async function* pieces(reader) {
  let bytes = new Uint8Array();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const joined = new Uint8Array(bytes.length + chunk.value.length);
    joined.set(bytes);
    joined.set(chunk.value, bytes.length);
    for (bytes = joined; bytes.length >= 4; ) {
      const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
      if (bytes.length < end) break;
      yield bytes.subarray(4, end);
      bytes = bytes.subarray(end);
    }
  }
}
