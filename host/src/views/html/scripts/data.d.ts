// The JSON that game.rs and report.rs embed in a page.

export type Page = { game: Game } | { report: Report };

export interface Game {
  id: string;
  match: string;
  index: string;
  budget_ms: number | null;
  pace_ms: number;
  score_name: string;
  seats: Seat[];
  won: boolean | null;
  mismatch: string | null;
  /** Every piece that some frame shows. */
  pieces: Piece[];
  /** The name of every chart that some frame has. */
  charts: string[];
  legend: [fill: number, meaning: string][];
  events: GameEvent[];
  /** The position before each turn, and the last one. */
  frames: Frame[];
}

export interface Seat {
  bot: string;
  build: string;
  score: number;
  rank: number;
  out: boolean;
  /** By name, and then by turn. */
  metrics: Record<string, (number | null)[]>;
}

export interface Frame {
  /** If it differs from the frame before. */
  grid?: Grid;
  /** The scene's lines, if they differ from the frame before. */
  text?: string;
  /** The index and then the code of each fill that changed. */
  fills: number[];
  /** The places in `Game.pieces` of those that came or went. */
  pieces: number[];
  /** Each chart's place in `Game.charts`, and its value for each seat. */
  charts: [chart: number, values: number[]][];
  status: string;
  mark: string | null;
  /** What each seat did in this position. A seat that was not asked has no time. */
  plays: [action: string | null, thinkMicros: number | null, out: boolean][];
}

export interface Grid {
  /** The label of each `x`. */
  columns: string[];
  /** The label of each `y`. */
  rows: string[];
  /** How far from the top each `y` is drawn, and the other way round. */
  lines: number[];
  axes: "screen" | "chess";
}

export interface Piece {
  x: number;
  y: number;
  /** How many pieces lie under it. */
  layer: number;
  shape: "circle" | "square" | "diamond" | "arrow";
  /** An arrow's quarter turns clockwise from up. */
  turns?: number;
  seat?: number;
  label?: string;
  meaning?: string;
  hollow?: boolean;
  crossed?: boolean;
  highlighted?: boolean;
}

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
  tunings: TuningSection[];
  sections: Section[];
}

export interface TuningSection {
  headline: string;
  /** A sentence for each value that ended at an edge of its range. */
  edges: string[];
  run: { game: string; match: string; games: number; parameters: TunedParameter[] };
}

export interface TunedParameter {
  name: string;
  low: number;
  high: number;
  start: number;
  value: number;
  /** The value at even intervals over the run. */
  course: number[];
}

export interface Section {
  score_name: string;
  /** The outcome of a sequential test, in words. */
  verdict: string | null;
  standings: Standings;
  /** One for each of `standings.notable`. It is empty if there was no room. */
  replays: { game?: Game; error?: string }[];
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
  notable: { reason: string; index: number; summary: string; every_seat: boolean }[];
  ladder?: boolean;
  /** The matches that were counted together, if several. */
  merged?: string[];
  breakdown?: { by: string; rows: PartRow[] };
}

export interface PartRow extends Results {
  bot: string;
  part: string;
  games: number;
  score?: Estimate;
  mean?: Estimate;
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
  date?: string;
  revision?: string;
  dirty?: boolean;
  games: number;
  elo?: Estimate;
  share?: number;
  mean?: Estimate;
  distribution?: Record<string, number>;
  faults: Record<string, number>;
  out: number;
  median_think_us: number;
  worst_think_us: number;
  metrics?: Record<string, number>;
}

export interface Pair extends Results {
  bot: string;
  opponent: string;
  score?: Estimate;
  difference?: Estimate;
}
