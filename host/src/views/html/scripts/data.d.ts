// The JSON that film.rs and report.rs embed in a page.

export type Page = { film: Film } | { report: Report };

export interface Film {
  game: string;
  match: string;
  index: string;
  budget_ms: number | null;
  pace_ms: number;
  /** The names of a frame's `scores` and `trends`. */
  measures: [string, string];
  seats: { bot: string; build: string; score: number; rank: number; out: boolean }[];
  won: boolean | null;
  answer: string | null;
  error: string | null;
  mismatch: string | null;
  /** The label of each `x`. */
  columns: string[];
  /** The label of each `y`. */
  rows: string[];
  /** How far from the top each `y` is drawn, and the other way round. */
  lines: number[];
  axes: "screen" | "chess";
  tokens: Token[];
  events: GameEvent[];
  /** The position before each turn, and the last one. */
  frames: Frame[];
}

export interface Frame {
  /** The index and then the code of each cell that changed. */
  cells: number[];
  /** The places in `Film.tokens` of those that came or went. */
  tokens: number[];
  scores: number[];
  trends: number[];
  status: string;
  milestone: string | null;
  /** What each seat did in this position. */
  plays: [action: string | null, thinkMicros: number | null, out: boolean][];
}

export type Token = { x: number; y: number } & (
  | { kind: "player"; seat: number; facing: number; cancelled: boolean }
  | { kind: "built"; seat: number }
  | { kind: "reading"; count: number; found: boolean; latest: boolean }
  | { kind: "hidden" }
);

export type Values = (number | null)[][];

export interface GameEvent {
  turn: number;
  seat: number;
  kind: "timeout" | "crash" | "panic" | "illegal" | "reload" | "log";
  text: string;
  build?: string;
  bot?: string;
  values?: Values;
}

export interface Report {
  limit: string;
  sections: Section[];
}

export interface Section {
  measure: string;
  /** The outcome of a sequential test, in words. */
  verdict: string | null;
  standings: Standings;
  /** One for each of `standings.notable`. It is empty if there was no room. */
  showings: { film?: Film; problem?: string }[];
}

export interface Standings {
  game: string;
  match: string;
  name: string | null;
  solo: boolean;
  games: number;
  higher_is_better: boolean;
  samples: number;
  boards: number;
  scope: string | null;
  warnings: { kind: string; text: string }[];
  reloaded: number;
  bots: Row[];
  pairs: Pair[];
  notable: { reason: string; index: number; summary: string }[];
}

export interface Estimate {
  value: number;
  margin: number | null;
  low: number | null;
  high: number | null;
}

export interface Results {
  wins: number;
  draws: number;
  losses: number;
}

export interface Row extends Results {
  label: string;
  builds: string[];
  games: number;
  elo?: Estimate;
  share?: number;
  mean?: Estimate;
  distribution?: Record<string, number>;
  faults: Record<string, number>;
  out: number;
  median_think_us: number;
  worst_think_us: number;
}

export interface Pair extends Results {
  bot: string;
  opponent: string;
  score?: Estimate;
  difference?: Estimate;
}
