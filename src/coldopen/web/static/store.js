// The project's documents, and the one queue through which every change to them goes.
//
// A change is shown at once and sent in its turn. What the page shows is always the server's last
// answer with the waiting changes laid over it, so an answer never takes back what was done since.

import { get, post } from "./api.js";
import { toast } from "./dialogs.js";
import { clamp, redraw, sleep } from "./dom.js";
import { DOCUMENT, predicted } from "./predictions.js";

const ONE_GESTURE = 1000; // milliseconds within which changes to one control are one undo step
const SETTLING = 350; // milliseconds for which a trim waits for the next key
const RETRY = 700;

/** @type {import("./documents").Documents} */
export const saved = {};

/** @type {import("./documents").State} */
export const state = {
  shot: 0,
  tab: "transcript",
  queue: [],
  done: [],
  undone: [],
  drafts: new Map(),
  faults: {},
};

const events = new EventTarget();
const versions = {};
/** @type {Promise<unknown>} */
let sending = Promise.resolve();
let answers = 0;

export const on = (name, listener) => events.addEventListener(name, listener);
export const emit = (name) => events.dispatchEvent(new Event(name));
export const newId = () => crypto.randomUUID().slice(0, 8);
export const film = (source) => state.plan.sources[source];
export const findBeat = (id) => state.plan.beats.find((each) => each.id === id);
export const beat = () => findBeat(state.selected);

/** Work out what is to be shown, and draw it. */
export function update() {
  const place = state.plan?.beats.findIndex(({ id }) => id === state.selected) ?? 0;
  const shown = state.queue.reduce((documents, { predict }) => predict(documents), saved);
  Object.assign(state, shown);
  if (state.plan) {
    const { beats } = state.plan;
    if (!beat()) state.selected = beats[clamp(place, 0, beats.length - 1)].id;
    state.shot = clamp(state.shot, 0, Math.max(0, beat().shots.length - 1));
  }
  redraw();
  emit("shown");
}

export function select(id, shot = 0) {
  if (id === state.selected && shot === state.shot) return;
  Object.assign(state, { selected: id, shot });
  update();
}

function adopt(documents) {
  for (const [name, content] of Object.entries(documents)) {
    if (name === "plan")
      content.beats = content.beats.map(({ beat, ...more }) => ({ ...beat, ...more, whole: beat }));
    saved[name] = content;
    versions[name] = content.version;
    delete state.faults[name];
  }
  update();
  if (documents.plan) emit("plan");
}

/** A file with a mistake in it is named in the banner until it is put right. */
export async function load(name) {
  const before = answers;
  try {
    const content = await get(name);
    if (before === answers || !saved[name]) adopt({ [name]: content });
  } catch (error) {
    if (!error.away) state.faults[name] = error.message;
    update();
  }
}

/** Take up changes that were made on disk or in another tab. */
export async function follow(status) {
  const [before, idle] = [answers, !state.queue.length];
  const current = (await status).versions;
  for (const [name, version] of Object.entries(current)) {
    const shown = name in saved || name in state.faults;
    if (!shown || version === versions[name] || !idle || state.queue.length) continue;
    if (before !== answers) return;
    versions[name] = version;
    await load(name);
  }
}

/**
 * Show a change, and save it in its turn. Resolves to whether it was saved.
 *
 * `typed` ({key, ...draft}) is where its words go back to if it is refused. Changes with the same
 * `control` replace each other while they wait, and with `settles` they wait for a pause.
 */
export function change(sent, label, { typed = undefined, control = "", settles = false } = {}) {
  const [last, tail] = [state.done.at(-1), state.queue.at(-1)];
  const waits = control && tail?.step.control === control && tail.sent && !tail.started;
  const goesOn = control && last?.control === control && since(last) < ONE_GESTURE;
  if (waits) {
    tail.sent.operation = { ...sent.operation, shot: tail.sent.operation.shot };
    tail.step.when = performance.now();
    update();
    return tail.outcome;
  }
  const name = DOCUMENT[sent.kind];
  const step = goesOn ? last : { id: newId(), label, control, other: { [name]: state[name] } };
  if (!goesOn) state.done.push(step);
  step.when = performance.now();
  state.undone = [];
  sent.was = typed?.was;
  const predict = (documents) => predicted(documents, sent);
  return enqueue({ path: "change", sent, step, typed, settles, predict, first: !goesOn });
}

export const edit = (operation, label, how = {}) => change({ kind: "plan", operation }, label, how);

const since = ({ when }) => performance.now() - when;

function enqueue(entry) {
  entry.id = newId();
  state.queue.push(entry);
  entry.outcome = sending = sending.then(() => send(entry)).catch(reportError);
  update();
  return entry.outcome;
}

let dragging = false;
addEventListener("pointerdown", () => (dragging = true), true);
for (const name of ["pointerup", "pointercancel", "blur"])
  addEventListener(name, ({ target }) => {
    if (name === "blur" && target !== window) return;
    if (dragging && state.queue[0]) state.queue[0].settles = false;
    dragging = false;
  });

async function send(entry) {
  const mayGoOn = () => dragging || since(entry.step) < SETTLING;
  while (entry.settles && state.queue.length === 1 && mayGoOn()) await sleep(15);
  entry.started = true;
  for (;;) {
    try {
      const documents = await post(entry.path, {
        ...entry.sent,
        id: entry.id,
        step: entry.step.id,
      });
      answers += 1;
      state.queue.shift();
      delete state.faults.server;
      adopt(documents);
      return true;
    } catch (refusal) {
      if (!refusal.away) return refused(entry, refusal);
      state.faults.server = refusal.message;
      update();
      await sleep(RETRY);
    }
  }
}

/** Typed words are never dropped: they go back to their field, until saved or discarded. */
function refused({ step, typed, first, path }, refusal) {
  state.queue.shift();
  if (first || path === "reverse") {
    state.done = state.done.filter((other) => other !== step);
    state.undone = state.undone.filter((other) => other !== step);
  }
  const later = typed && state.queue.find((other) => other.typed?.key === typed.key);
  if (later) later.sent.was = later.typed.was = typed.was;
  else if (typed) {
    const { text } = state.drafts.get(typed.key) ?? typed;
    state.drafts.set(typed.key, { ...typed, text, refusal });
  } else toast(refusal.message, "error");
  update();
  emit("plan");
  return false;
}

function travel(from, to, verb) {
  const step = state[from].pop();
  if (!step) return;
  const { other } = step;
  step.control = "";
  step.other = Object.fromEntries(Object.keys(other).map((name) => [name, state[name]]));
  state[to].push(step);
  toast(`${verb}: ${step.label}`);
  enqueue({ path: "reverse", step, predict: (documents) => ({ ...documents, ...other }) });
}

export const undo = () => travel("done", "undone", "Undone");
export const redo = () => travel("undone", "done", "Redone");

/** Say what the last change did, with a button that undoes it while it is still the last. */
export function offerUndo(text) {
  const step = state.done.at(-1);
  toast(text, "note", { label: "Undo", act: undo, holds: () => state.done.at(-1) === step });
}

/** Resolves when every change made so far has been saved or refused. */
export const allSent = () => sending;
