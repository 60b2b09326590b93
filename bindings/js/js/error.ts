// This module defines the package's own error.
import type { Diagnostic } from "./types.js";

/** A code says what went wrong. Later releases may add codes. */
export type ErrorCode =
  // Compiling
  | "BadRules"
  // A call that made no sense
  | "UnknownName"
  | "NoSuchUnit"
  | "OtherCatalog"
  | "BadNumber"
  | "NoDamagePool"
  | "TooManyUnits"
  | "EndOfTime"
  | "CannotLink"
  | "Disposed"
  // A save that was refused
  | "NotASave"
  | "CutOff"
  | "Damaged"
  | "Newer"
  | "RateChanged"
  | "TooLarge"
  // The module itself
  | "NotLoaded"
  | "Crashed";

/** This is thrown by a call that did nothing. An argument of the wrong type gives a `TypeError` instead. */
export class LedgerError extends Error {
  override readonly name = "LedgerError";
  readonly code: ErrorCode;
  /** For `"BadRules"`, every error in the catalog. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown; diagnostics?: readonly Diagnostic[] }) {
    super(message, options);
    this.code = code;
    this.diagnostics = options?.diagnostics ?? [];
  }
}
