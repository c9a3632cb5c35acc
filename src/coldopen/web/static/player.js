// Playing a reel: the teaser, or an excerpt of a source. The sound is the clock.

import { request, url } from "./api.js";
import { $, clamp } from "./dom.js";
import * as frames from "./frames.js";
import { emit, film, on, saved, state } from "./store.js";

const AHEAD = 12; // seconds of picture to fetch
const BUFFER = 0.4; // seconds of it that must be there before playing

export const player = { reel: undefined, frame: 0, playing: false };

const canvas = document.querySelector("canvas");
const audio = new AudioContext({ sampleRate: 48000 });
/** @type {{address?: string, controller?: AbortController, buffer?: AudioBuffer}} */
let sound = {}; // the reel's address and, once it has arrived, its buffer
let run; // while sound is running: its node, and the clock's time at frame 0
let playsOn = false; // whether the whole teaser is being played
let until;
let teaserFrame = 0;
let drawn;
let scheduled = false;

const teaser = () => saved.plan.reel;
export const onTeaser = () => player.reel === teaser();

function upcoming(seconds) {
  const { reel, frame } = player;
  const length = reel.parts.length && Math.min(reel.frames - frame, Math.ceil(seconds * reel.rate));
  return Array.from({ length }, (_, i) => frames.locate(reel, frame + i));
}

// Until the sound is there, the server's time is better spent on that.
const fetchAhead = () => frames.want(() => upcoming(sound.buffer ? AHEAD : BUFFER), !sound.buffer);

function wantSound({ sound: [path, query] }) {
  const address = url(path, query);
  if (sound.address === address) return;
  sound.controller?.abort();
  sound = { address };
}

/** Mixing takes longer than a frame does, so it waits until the edit has been seen. */
async function fetchSound() {
  const mine = sound;
  const { address } = mine;
  mine.controller = new AbortController();
  try {
    const response = await request(address, { signal: mine.controller.signal });
    mine.buffer = await audio.decodeAudioData(await response.arrayBuffer());
  } catch (error) {
    if (mine !== sound) return;
    sound = {};
    pause();
    if (error.away) return;
    throw error;
  }
  fetchAhead();
  wake();
}

function stopSound() {
  run?.node.stop();
  run = undefined;
}

function startSound() {
  const offset = player.frame / player.reel.rate;
  const node = new AudioBufferSourceNode(audio, { buffer: sound.buffer });
  node.connect(audio.destination);
  node.start(0, offset, (until - player.frame) / player.reel.rate);
  run = { node, zero: audio.currentTime + (audio.outputLatency || 0) - offset };
}

function wake() {
  if (!scheduled && player.reel) requestAnimationFrame(tick);
  scheduled = Boolean(player.reel);
}

/** Draw the current frame if it is decoded, and start on the next few. */
function draw() {
  if (!player.reel.parts.length) {
    canvas.getContext("2d").reset(); // sound alone
    return true;
  }
  const [image] = upcoming(player.playing ? 0.15 : 1e-3).map(frames.bitmap);
  if (image) paint(image);
  return Boolean(image);
}

function paint(image) {
  const { width, height } = image;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0);
}

function tick() {
  scheduled = false;
  const { reel } = player;
  if (run) {
    const reached = Math.floor((audio.currentTime - run.zero) * reel.rate);
    const second = (frame) => Math.floor(frame / reel.rate);
    const fetch = second(reached) > second(player.frame);
    player.frame = clamp(reached, player.frame, until - 1);
    if (fetch) fetchAhead();
    if (reached >= until) pause();
    else if (!upcoming(1e-3).every(frames.has)) stopSound(); // wait for the picture
  } else if (player.playing && sound.buffer && drawn === player.frame) {
    if (upcoming(BUFFER).every(frames.has)) startSound();
  }
  if (drawn !== player.frame && draw()) drawn = player.frame;
  if (drawn === player.frame && sound.address && !sound.controller) fetchSound();
  if (onTeaser()) teaserFrame = player.frame;
  const waiting = run
    ? false
    : player.playing || drawn !== player.frame || !(sound.buffer || reel.still);
  $("#screen").ariaBusy = String(waiting);
  emit("playhead");
  if (player.playing) wake();
}

function show(reel, frame) {
  stopSound();
  if (reel !== player.reel) drawn = undefined;
  Object.assign(player, { reel, frame: clamp(Math.round(frame), 0, reel.frames - 1) });
  until = reel.frames;
  $("#screen").ariaBusy = "true";
  if (!reel.still) wantSound(reel);
  fetchAhead();
  wake();
}

export function pause() {
  player.playing = false;
  stopSound();
  wake();
}

function play(reel, from, to = undefined) {
  audio.resume();
  show(reel, from);
  until = to ?? reel.frames;
  playsOn = onTeaser() && to === undefined;
  player.playing = true;
}

export function toggle() {
  if (player.playing) return pause();
  if (player.reel.still) return play(teaser(), teaserFrame);
  play(player.reel, player.frame >= player.reel.frames - 1 ? 0 : player.frame);
}

/** Go to a frame of the teaser, unless the playhead is already between it and `to`. */
export function seek(frame, to = frame) {
  if (onTeaser() && frame <= player.frame && player.frame < to) return;
  if (!playsOn) pause(); // one beat or excerpt was asked for, not the rest of the teaser
  show(teaser(), frame);
}

export const playBeat = ({ at = 0, frames = 0 }) => frames && play(teaser(), at, at + frames);

export function step(count) {
  pause();
  show(player.reel, player.frame + count);
}

export function backToTeaser() {
  if (onTeaser()) return;
  pause();
  seek(teaserFrame);
}

function excerpt(source, start, end, label) {
  const { picture } = film(source);
  const { rate } = picture ?? teaser();
  const count = Math.max(1, Math.round((end - start) * rate));
  const part = { at: 0, frames: count, path: "excerpt", query: { source, start, frames: count } };
  const sound = ["sound", { source, start, end }];
  return { label, source, start, rate, frames: count, parts: picture ? [part] : [], sound };
}

/** The {source, time} on the screen, unless it shows a plain card. */
export function shown() {
  const { reel, frame } = player;
  if (!onTeaser()) return { source: reel.source, time: reel.start + frame / reel.rate };
  const shots = saved.plan.beats.flatMap((beat) => beat.shots);
  const shot = shots.find(({ at, frames }) => at <= frame && frame < at + frames);
  return shot && { source: shot.source, time: shot.start + (frame - shot.at) / reel.rate };
}

/** Play up to two minutes of a source, whole and with its own sound. */
export function playExcerpt({ source, start, end }, label) {
  play(excerpt(source, start, Math.min(end, start + 120, film(source).duration), label), 0);
}

/** Show one frame of a source, such as the one under a handle that is being dragged. */
export function peek(source, time, label) {
  pause();
  show({ ...excerpt(source, time, time, label), still: true }, 0);
}

frames.arrivals.addEventListener("frame", wake);
frames.arrivals.addEventListener("passing", async (/** @type {CustomEvent} */ { detail }) => {
  const image = await createImageBitmap(detail);
  if (drawn === undefined) paint(image);
  image.close();
});
on("plan", () => {
  const dragging = player.reel?.still && state.queue.length;
  if (teaser() === player.reel || dragging || (player.playing && player.reel.label)) return;
  const end = until < player.reel?.frames && Math.min(until, teaser().frames);
  show(teaser(), teaserFrame);
  if (end > player.frame) until = end;
});
