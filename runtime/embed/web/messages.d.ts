// What passes between a page and its worker. page.c writes the JSON.

interface KeyBinding {
  key: string;
  pad: number;
  button: number;
  label: string;
}

interface GameInfo {
  title: string;
  id: string;
  keys: KeyBinding[];
  restartKey: string | null;
  padCount: number;
  padButtons: number;
  readsMouse: boolean;
  readsKeys: boolean;
  hasCommands: boolean;
  hasSound: boolean;
  hasSaves: boolean;
  isVector: boolean;
}

interface GameReport {
  position: number;
  /** Of the replay, or 0. */
  length: number;
  canStep: boolean;
  trap: string;
  verdict: string;
  /** The verdict as an exit status. */
  status: number;
  /** A table game's board, or the arena's scores. */
  board: string;
  said: string;
  /** Of a character screen, or 0. */
  columns: number;
  rows: number;
}

/** The arguments of page_step: pads, hasMouse, x, y, mouse buttons, modifiers and key. */
type FrameInput = [number, number, number, number, number, number, number];

type Task =
  | { kind: "describe" }
  | { kind: "play"; seed: number; save: Uint8Array }
  | { kind: "watch"; replay: Uint8Array }
  | { kind: "step"; inputs: FrameInput[] }
  | { kind: "restart" }
  | { kind: "seek"; position: number }
  | { kind: "command"; line: string };

/** The answer to each ends with a report, a refusal or a failure; to "describe", with the game. */
type Order = Task & { size: number; glows: boolean };

interface Answer {
  kind:
    | "game" // GameInfo
    | "report" // GameReport
    | "refusal" // text; the number is an exit status
    | "failure" // text; the module can do no more
    | "recording" // replaces all from the offset that the number gives
    | "save"
    | "sound" // a frame of 16-bit stereo
    | "picture" // RGBA; the number is its width
    | "halo"
    | "log";
  number: number;
  bytes: Uint8Array<ArrayBuffer>;
}
