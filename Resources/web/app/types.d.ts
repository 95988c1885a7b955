// What the daemon sends, as core/event and core/phone define it.

type Status = "idle" | "working" | "waiting" | "finished" | "errored";

interface Session {
  id: string;
  name: string;
  cwd: string;
  kind: "managed" | "attached" | "drive";
  status: Status;
  active: boolean;
  step?: string;
  queued: number;
  paused?: string;
}

interface Task {
  id: string;
  session: string;
  text: string;
  state: "queued" | "delivered" | "done" | "failed";
  reason?: string;
  at: string;
}

interface Result {
  id: string;
  session: string;
  name: string;
  text: string;
  failed?: boolean;
  at: string;
}

interface Card {
  id: string;
  session: string;
  name?: string;
  kind: "permission" | "question" | "plan" | "dialog" | "request" | "git" | "confirm";
  title: string;
  detail: string;
  format: "text" | "command" | "diff" | "markdown";
  options: { id: string; label: string; description?: string }[] | null;
  multiple?: boolean;
  danger?: string;
  problem?: string;
}

interface Job {
  id: string;
  title: string;
  command: string;
  status: "running" | "exited" | "killed";
  exit_code?: number;
}

interface Snapshot {
  sessions: Session[];
  cards: Card[];
  requests: Task[];
  results: Result[];
  jobs: Job[];
  on_call: boolean;
}

type VoxaEvent = { at: string; session: string; name?: string; text?: string } & (
  | ({ type: "snapshot" } & Snapshot)
  | { type: "status"; info: Session }
  | { type: "session_closed" | "notice" }
  | { type: "request"; request: Task }
  | { type: "output"; step?: boolean }
  | { type: "result"; result: Result }
  | { type: "card" | "card_closed"; card: Card; answer?: string }
  | { type: "job" | "job_closed"; job: Job }
  | { type: "call"; live?: boolean }
  | { type: "screenshot"; image: string }
);

interface Greeting {
  device: string;
  voice: boolean;
  home: string;
  push_key: string;
  muted: string[] | null;
  version: string;
}

interface Line {
  mode: "gemini" | "local";
  phase: "listening" | "thinking" | "speaking" | "ended";
  reason?: string;
  barge_in: boolean;
  usd?: number;
}

interface Reply<R = { message: string; card?: string; request?: string }> {
  id: string;
  error?: string;
  text?: string;
  result?: R;
  html?: Record<string, string>;
}

interface Down {
  hello: { hello: Greeting };
  event: { event: VoxaEvent; html?: Record<string, string> };
  reply: Reply;
  speak: { text: string };
  caption: { who: "you" | "voxa"; text?: string; final?: boolean };
  line: { line: Line };
  flush: object;
  pong: object;
  // The link's own.
  speech: ArrayBuffer;
  online: object;
  offline: object;
}

interface Up {
  type: string;
  id?: string;
  text?: string;
  seen?: { session?: string; cards: string[]; behind: boolean };
  tool?: string;
  args?: object;
  card?: string;
  options?: string[];
  on?: boolean;
}

interface GitFile {
  path: string;
  change: string;
  added: number;
  removed: number;
  binary?: boolean;
}

interface OpenTerminal {
  id: string;
  cwd: string;
  app: string;
  hint?: string;
  session?: string;
}

// What each tool that the page reads returns, besides its message.
interface Tools {
  list_dirs: { path: string; parent?: string; dirs?: string[]; more?: number; recent?: string[] };
  list_terminals: { terminals?: OpenTerminal[] };
  list_conversations: { conversations?: { id: string; title: string; cwd: string; at: string }[] };
  read_session: { messages?: { role: "user" | "assistant" | "tool"; text: string }[] };
  get_cost: { input_tokens: number; output_tokens: number; cache_read_tokens: number; cache_write_tokens: number; usd: number };
  git_status: { branch: string; commit: string; upstream: string; ahead: number; behind: number; operation?: string };
  git_diff: { changed: number; added: number; removed: number; files?: GitFile[]; patch: string; condensed: boolean };
  view_terminal: { screen: string };
  read_job: { lines?: string[] };
}

// What the page itself adds to the conversation.
interface Entry {
  id: string;
  at: number;
  kind: "you" | "voxa" | "yes" | "no" | "picture";
  text: string;
  state?: "sending" | "sent" | "failed";
  reason?: string;
}

interface Output {
  text: string;
  step: boolean;
}

// Browser features that TypeScript's own library lacks.
interface Recognition extends EventTarget {
  lang: string;
  interimResults: boolean;
  onstart: (() => void) | null;
  onend: (() => void) | null;
  onerror: ((event: { error: string }) => void) | null;
  onresult: ((event: { results: SpeechRecognitionResultList }) => void) | null;
  start(): void;
  stop(): void;
  abort(): void;
}

interface Window {
  SpeechRecognition?: new () => Recognition;
  webkitSpeechRecognition?: new () => Recognition;
}

interface Navigator {
  audioSession?: { type: string };
}
