// What a change will do, as far as the page can tell before the server has fitted it.

/** The document that each kind of change is to. */
export const DOCUMENT = {
  plan: "plan",
  premise: "plan",
  correction: "transcript",
  speaker: "transcript",
  chapters: "chapters",
  thumbnail: "thumbnail",
};

export const tidy = (text) => text.trim().replace(/\s+/g, " ");

const moved = (items, from, to) =>
  from < 0 ? items : items.toSpliced(from, 1).toSpliced(to, 0, items[from]);

const shared = (one, other) =>
  one.source === other.source ? Math.min(one.end, other.end) - Math.max(one.start, other.start) : 0;

function numberOf(shots, shot) {
  const seconds = shots.map((each) => shared(each, shot));
  const most = Math.max(...seconds);
  return most > 0 ? seconds.indexOf(most) : -1;
}

const withShot = ({ shots }, { shot }, changed) => ({
  shots: shots.map((each, n) =>
    n === numberOf(shots, shot) ? { ...each, ...changed(each) } : each,
  ),
});

function picture({ source, time }, seconds) {
  const start = Math.max(0, time - seconds / 2);
  const crop = { mode: "auto", x: 0.5, y: 0.5, zoom: 1 };
  return { source, start, end: start + seconds, poster: time, crop, room: undefined };
}

/** From a quote's first word to its last. Its sound is cut where they are really heard. */
export const wordsSpan = (/** @type {import("./documents").Beat} */ { trimmed, words, sound }) =>
  trimmed ?? (words.length ? { start: words[0].start, end: words.at(-1).end } : sound);

/** The fields of a beat that each operation changes. */
const IN_BEAT = {
  rewrite: (_, { text }) => ({ text }),
  lock: (_, { locked }) => ({ locked }),
  trim_quote: (beat, { start, end }) => ({
    trimmed: { start: start ?? wordsSpan(beat).start, end: end ?? wordsSpan(beat).end },
  }),
  trim: (beat, op) => withShot(beat, op, () => ({ start: op.start, end: op.end })),
  crop: (beat, op) => withShot(beat, op, ({ crop }) => ({ crop: { ...crop, ...op.crop } })),
  swap: (beat, op) => withShot(beat, op, ({ start, end }) => picture(op, end - start)),
  add_shot: ({ shots }, op) => ({
    shots: shots.toSpliced(op.after ? numberOf(shots, op.after) + 1 : 0, 0, picture(op, 1.5)),
  }),
  remove_shot: ({ shots }, { shot }) => ({
    shots: shots.filter((_, n) => n !== numberOf(shots, shot)),
  }),
  move_shot: ({ shots }, { shot, to }) => ({ shots: moved(shots, numberOf(shots, shot), to) }),
};

function inserted(beats, after, beat) {
  if (beats.some(({ id }) => id === beat.id)) return beats;
  const blank = { words: [], omit: [], evidence: [], shots: [], alternatives: [] };
  return beats.toSpliced(beats.findIndex(({ id }) => id === after) + 1, 0, { ...blank, ...beat });
}

function inPlan(plan, { operation: op }, { transcript }) {
  const { beats } = plan;
  const index = beats.findIndex(({ id }) => id === op.beat);
  switch (op.op) {
    case "move":
      return { beats: moved(beats, index, op.to) };
    case "delete":
      return beats.length > 1 && { beats: beats.filter((_, n) => n !== index) };
    case "add":
      return { beats: inserted(beats, op.after, { id: op.id, kind: op.kind, text: op.text }) };
    case "insert":
      return { beats: inserted(beats, op.after, op.beat) };
    case "quote": {
      const text = wordsIn(transcript, op)
        .map((word) => word.text)
        .join(" ");
      return { beats: inserted(beats, op.after, { id: op.id, kind: "quote", text }) };
    }
    case "title":
      return { title: op.text };
    case "levels":
    case "delivery":
      return { [op.op]: { ...plan[op.op], ...op.values } };
    default:
      return (
        index >= 0 && {
          beats: beats.with(index, { ...beats[index], ...IN_BEAT[op.op]?.(beats[index], op) }),
        }
      );
  }
}

function inChapters({ chapters }, { op, at, start, title }) {
  const isIt = (chapter) => Math.floor(chapter.start) === Math.floor(at);
  const changed = {
    add: () => [...chapters, { start: at, title }],
    rename: () => chapters.map((each) => (isIt(each) ? { ...each, title } : each)),
    move: () => chapters.map((each) => (isIt(each) ? { ...each, start } : each)),
    remove: () =>
      chapters
        .filter((each) => !isIt(each))
        .map((each, n) => (n || at ? each : { ...each, start: 0 })),
  }[op]();
  return { chapters: changed.toSorted((one, other) => one.start - other.start) };
}

const isSentence = (sent) => (each) => each.source === sent.source && each.start === sent.start;

const IN_DOCUMENT = {
  plan: inPlan,
  premise: ({ premise }, { field, text }) => ({ premise: { ...premise, [field]: text } }),
  chapters: inChapters,
  thumbnail: (old, { time, text }) => ({ time: time ?? old.time, text: text ?? old.text }),
  correction: ({ sentences }, sent) => ({
    sentences: sentences.map((each) => {
      if (!isSentence(sent)(each)) return each;
      const words = [[each.start, each.end, 0, sent.text.length, 0]];
      return { ...each, text: sent.text, words, corrected: true };
    }),
  }),
  speaker: ({ sentences }, sent) => {
    const own = sentences.find(isSentence(sent));
    const theirs = (each) => each.source === own?.source && each.speaker === own.speaker;
    const named = (each) => (sent.alone ? each === own : theirs(each));
    return {
      sentences: sentences.map((each) => (named(each) ? { ...each, speaker: sent.name } : each)),
    };
  },
};

/** The documents with a change made to them. They themselves are left as they are. */
export function predicted(documents, sent) {
  const name = DOCUMENT[sent.kind];
  const changed = IN_DOCUMENT[sent.kind](documents[name], sent, documents);
  return { ...documents, [name]: { ...documents[name], ...changed } };
}

export const isHeardIn = (span) => (word) =>
  span.start <= (word.start + word.end) / 2 && (word.start + word.end) / 2 <= span.end;

/** The transcript's words that lie mostly within an excerpt. */
export function wordsIn(transcript, { source, start, end }) {
  return (transcript?.sentences ?? [])
    .filter((each) => each.source === source && each.end >= start && each.start <= end)
    .flatMap(({ words, text }) =>
      words.map(([start, end, from, to, doubted]) => ({
        source,
        start,
        end,
        doubted,
        text: text.slice(from, to),
      })),
    )
    .filter(isHeardIn({ start, end }));
}
