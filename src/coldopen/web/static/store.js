// The project's documents (plan, transcript, chapters, thumbnail): saving, undo and conflicts.
// Each save names the version that it was made on, and answers with the change that undoes it.

import { get, post } from "./api.js";
import { ask, toast } from "./dialogs.js";
import { clickEnded, h, typing } from "./dom.js";

export const state = { pending: 0, done: [], undone: [], faults: {} };

const events = new EventTarget();
const versions = {};
let queue = Promise.resolve();

export const on = (name, listener) => events.addEventListener(name, (e) => listener(e.detail));
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

function adopt(name, content) {
  state[name] = content;
  versions[name] = content.version;
  delete state.faults[name];
  emit(name, content);
}

/** Run after every earlier save. A failure is shown, and gives undefined. */
export function inTurn(work) {
  const count = (step) => {
    state.pending += step;
    emit("history");
  };
  count(1);
  queue = queue
    .then(work)
    .catch((error) => toast(error.message, "error"))
    .finally(() => count(-1));
  return queue;
}

/** A file with a mistake in it is named in the banner until it is put right. */
export async function load(name) {
  try {
    adopt(name, await get(name));
  } catch (error) {
    state.faults[name] = error.message;
  }
  emit("history");
}

/** Take a document that changed elsewhere. Undoing past that point would wipe the change out. */
async function takeTheirs(name) {
  for (const stack of ["done", "undone"]) {
    state[stack] = state[stack].filter((step) => step.name !== name);
  }
  await load(name);
}

const send = (name, change) =>
  post(name, { version: state[name].version, change }).finally(clickEnded);

/** Take a saved document. With a label, the change becomes a step that can be undone. */
export function record(name, saved, label) {
  if (label) {
    state.done.push({ name, label, change: saved.undo });
    state.undone = [];
  }
  adopt(name, saved);
  return saved;
}

export function change(name, change, label) {
  return inTurn(async () => {
    for (;;) {
      try {
        return record(name, await send(name, change), label);
      } catch (error) {
        if (!error.conflict) {
          emit(name, state[name]); // put the controls back
          throw error;
        }
        const text = h("p", {}, `${error.message} Your change has not been saved.`);
        const choices = ["Make my change to the new version", "Discard my change"];
        const choice = await ask("Changed elsewhere", text, choices);
        await takeTheirs(name);
        if (choice !== choices[0]) return undefined;
      }
    }
  });
}

function travel(from, to, verb) {
  return inTurn(async () => {
    const step = state[from].at(-1);
    if (!step) return;
    try {
      const saved = await send(step.name, step.change);
      state[from].pop();
      state[to].push({ ...step, change: saved.undo });
      adopt(step.name, saved);
      toast(`${verb}: ${step.label}`);
    } catch (error) {
      if (error.conflict) await takeTheirs(step.name);
      throw error;
    }
  });
}

export const undo = () => travel("done", "undone", "Undone");
export const redo = () => travel("undone", "done", "Redone");

/** Follow changes on disk or in another tab, unless the user is in the middle of one here. */
export async function follow(current) {
  for (const [name, version] of Object.entries(current)) {
    const shown = name in state || name in state.faults;
    if (!shown || version === versions[name] || state.pending || typing()) continue;
    await inTurn(async () => {
      if ((await get("status")).versions[name] === versions[name]) return; // our own save
      versions[name] = version;
      await takeTheirs(name);
      if (!state.faults[name]) toast(`The ${name} changed elsewhere, and is now up to date here.`);
    });
  }
}

export const film = (source) => state.plan.sources[source];
export const beat = () => state.plan.beats.find(({ id }) => id === state.selected);

export function select(id, shot = 0) {
  if (id === state.selected && shot === state.shot) return;
  Object.assign(state, { selected: id, shot });
  emit("selection");
}
