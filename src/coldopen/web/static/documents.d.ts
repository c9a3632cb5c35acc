// What the server sends of a project. Times are seconds of a source; `at` and `frames` are frames.

export type Excerpt = { source: number; start: number; end: number };
export type Crop = { mode: "auto" | "fill" | "fit"; x: number; y: number; zoom: number };
export type Picture = Excerpt & { poster: number };
export type Shot = Picture & {
  at?: number;
  frames?: number;
  crop: Crop;
  room?: { start: number; end: number };
};

export type Beat = {
  id: string;
  kind: "narration" | "quote" | "title";
  text: string;
  locked?: boolean;
  speaker?: string;
  reason?: string;
  sound?: Excerpt;
  words: { start: number; end: number; text: string }[];
  trimmed?: { start: number; end: number }; // the words that a waiting trim keeps
  omit: { start: number; end: number }[];
  evidence: (Excerpt & { text: string })[];
  at?: number; // absent until the server has fitted a new beat
  frames?: number;
  shots: Shot[];
  alternatives: Picture[];
  whole?: object; // as plan.json has it, for putting it back
  gone?: boolean; // deleted elsewhere, and shown only because it is being typed in
};

export type Reel = {
  rate: number;
  frames: number;
  shape: number;
  parts: { at: number; frames: number; path: string; query: object }[];
  sound: [string, object];
};

export type Plan = {
  version: string;
  title: string;
  film: number;
  sources: { name: string; duration: number; picture?: { shape: number; rate: number } }[];
  beats: Beat[];
  levels: Record<"voice" | "quotes" | "bed", number>;
  delivery: Record<string, any>;
  prompt?: string;
  premise?: Record<string, string>;
  reel: Reel;
};

export type Sentence = Excerpt & {
  text: string;
  words: [start: number, end: number, from: number, to: number, doubted: number][];
  speaker?: string;
  corrected: boolean;
  excluded: boolean;
};

export type Chapter = { start: number; end?: number; title: string };

export type Documents = {
  plan?: Plan;
  transcript?: { version: string; sentences: Sentence[] };
  chapters?: { version: string; chapters?: Chapter[]; problems: string[] };
  clips?: { plans: { key: string; name: string; title: string; words: string }[] };
  thumbnail?: { version: string; time: number; text: string; times: number[] };
};

/** Words that have been typed and are not saved. With `refusal`, saving them has failed. */
export type Draft = {
  text: string;
  was?: string;
  label: string;
  save: (text: string, typed: object) => unknown;
  revive?: (text: string, typed: object) => unknown;
  refusal?: { message: string; theirs?: string; gone?: boolean };
};

export type State = Documents & {
  project?: {
    key: string;
    name: string;
    folder: string;
    brand: any;
    kinds: string[];
    clip: boolean;
    formats: Record<string, string>;
  };
  selected?: string;
  shot: number;
  tab: string;
  queue: any[];
  done: any[];
  undone: any[];
  drafts: Map<string, Draft>;
  faults: Record<string, string>;
};
