/*
 * Ledger: a deterministic engine for gameplay rules.
 *
 * - A function gives a status, and its results through the pointers at the end of its arguments. Pass NULL for one that
 *   you do not want. `ledger_last_error` says more of a failure.
 * - A pointer that you pass must be NULL or valid for the whole call, and is not kept. Text is UTF-8.
 * - An array or a text that you are given is the library's. Unless its function says otherwise, it lasts until the same
 *   thread next calls a function that gives one.
 * - A handle that is 0, freed or of another kind is an error, never a crash.
 * - Any thread may call any function.
 *
 * `cargo run -p ledger-generate` writes this file from bindings/c/src.
 */

#ifndef LEDGER_H
#define LEDGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// This says whether a call did what it was asked. Unless it says otherwise, a call that fails has changed nothing.
enum LedgerStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It did.
  LEDGER_STATUS_OK = 0,
  // The rules have errors.
  LEDGER_STATUS_BAD_RULES = 1,
  // The rules name files that were not given.
  LEDGER_STATUS_NEEDS_FILES = 2,
  // The catalog declares nothing of that kind by that name.
  LEDGER_STATUS_UNKNOWN_NAME = 3,
  // The unit has despawned, or was never made.
  LEDGER_STATUS_NO_SUCH_UNIT = 4,
  // The name or the snapshot belongs to another catalog.
  LEDGER_STATUS_OTHER_CATALOG = 5,
  // A number is not finite, or is out of range.
  LEDGER_STATUS_BAD_NUMBER = 6,
  // Damage, healing and revival need a `damage` line in the catalog.
  LEDGER_STATUS_NO_DAMAGE_POOL = 7,
  // The world holds as many units as it can.
  LEDGER_STATUS_TOO_MANY_UNITS = 8,
  // Time cannot go that far.
  LEDGER_STATUS_END_OF_TIME = 9,
  // A value is not of the type that the rules declare.
  LEDGER_STATUS_WRONG_TYPE = 10,
  // The capture and its rules do not fit a link.
  LEDGER_STATUS_CANNOT_LINK = 11,
  // The bytes do not start as a save does.
  LEDGER_STATUS_NOT_A_SAVE = 12,
  // The bytes end before the save does.
  LEDGER_STATUS_CUT_OFF = 13,
  // The bytes are not those that were written.
  LEDGER_STATUS_DAMAGED = 14,
  // A later release wrote the save.
  LEDGER_STATUS_NEWER = 15,
  // The catalog's `rate` is not the one that the save was made under.
  LEDGER_STATUS_RATE_CHANGED = 16,
  // The save holds more units or effects than the world can.
  LEDGER_STATUS_TOO_LARGE = 17,
  // A handle is 0, has been freed, or is of another kind.
  LEDGER_STATUS_BAD_HANDLE = 18,
  // A pointer is null, a text is not UTF-8, or a number is none of its enum's.
  LEDGER_STATUS_BAD_ARGUMENT = 19,
  // The engine met a bug of its own part-way through a call. That world can then only be freed.
  LEDGER_STATUS_CRASHED = 20,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerStatus LedgerStatus;
#else
typedef uint32_t LedgerStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This says how a command ended: it was done, there was nothing to do, or the rules refused it for this reason.
enum LedgerOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It happened.
  LEDGER_OUTCOME_DONE = 0,
  // There was nothing to do.
  LEDGER_OUTCOME_ALREADY = 1,
  // The unit is dead.
  LEDGER_OUTCOME_DEAD = 2,
  // Nothing grants the unit this ability.
  LEDGER_OUTCOME_NOT_GRANTED = 3,
  // The unit is in the middle of an ability that waits.
  LEDGER_OUTCOME_BUSY = 4,
  // A `blocks` line matched.
  LEDGER_OUTCOME_BLOCKED = 5,
  // No charge is in hand.
  LEDGER_OUTCOME_ON_COOLDOWN = 6,
  // Too few targets were named, or it was aimed at no one.
  LEDGER_OUTCOME_NO_TARGET = 7,
  // Too many targets were named, or one does not pass the filter.
  LEDGER_OUTCOME_BAD_TARGET = 8,
  // A target is too far away.
  LEDGER_OUTCOME_OUT_OF_RANGE = 9,
  // A `requires` line is false.
  LEDGER_OUTCOME_REQUIREMENT = 10,
  // A pool holds too little for a cost.
  LEDGER_OUTCOME_CANNOT_AFFORD = 11,
  // A `before` rule stopped it.
  LEDGER_OUTCOME_PREVENTED = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerOutcome LedgerOutcome;
#else
typedef uint32_t LedgerOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is what an ability is aimed at.
enum LedgerTargeting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has no `target` line.
  LEDGER_TARGETING_NOTHING = 0,
  // It is aimed at units.
  LEDGER_TARGETING_UNITS = 1,
  // It is aimed at a point.
  LEDGER_TARGETING_POINT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerTargeting LedgerTargeting;
#else
typedef uint32_t LedgerTargeting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is whom a selector or a `target` line picks among.
enum LedgerSide
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // These are the units of another team.
  LEDGER_SIDE_ENEMIES = 0,
  // These are the unit itself, and its team.
  LEDGER_SIDE_ALLIES = 1,
  // These are all but the unit itself.
  LEDGER_SIDE_OTHERS = 2,
  // These are all that have health.
  LEDGER_SIDE_ANYONE = 3,
  // These are all, with or without health.
  LEDGER_SIDE_ANYTHING = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerSide LedgerSide;
#else
typedef uint32_t LedgerSide;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is the step of a stat's formula at which a modifier counts.
enum LedgerModifierKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is a `+` or a `-`.
  LEDGER_MODIFIER_KIND_ADD = 0,
  // It is an `increased` or a `reduced`.
  LEDGER_MODIFIER_KIND_INCREASE = 1,
  // It is an `x`.
  LEDGER_MODIFIER_KIND_MULTIPLY = 2,
  // It is an `=`.
  LEDGER_MODIFIER_KIND_OVERRIDE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerModifierKind LedgerModifierKind;
#else
typedef uint32_t LedgerModifierKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This says what happened. Later releases may add types.
enum LedgerEventType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A unit was made.
  LEDGER_EVENT_TYPE_MADE = 0,
  // A unit was taken out of the world.
  LEDGER_EVENT_TYPE_DESPAWNED = 1,
  // Damage landed, though perhaps for 0.
  LEDGER_EVENT_TYPE_DAMAGED = 2,
  // Healing landed, though perhaps for 0.
  LEDGER_EVENT_TYPE_HEALED = 3,
  // A pool moved, for any reason.
  LEDGER_EVENT_TYPE_POOL_CHANGED = 4,
  // A unit used an ability.
  LEDGER_EVENT_TYPE_ACTIVATED = 5,
  // A unit's ability was cut short.
  LEDGER_EVENT_TYPE_INTERRUPTED = 6,
  // An effect was applied, newly or again.
  LEDGER_EVENT_TYPE_APPLIED = 7,
  // An instance of an effect was removed, or ran out.
  LEDGER_EVENT_TYPE_REMOVED = 8,
  // A unit died.
  LEDGER_EVENT_TYPE_DIED = 9,
  // A dead unit came back.
  LEDGER_EVENT_TYPE_REVIVED = 10,
  // A moving unit met another body.
  LEDGER_EVENT_TYPE_COLLIDED = 11,
  // An event of the game's own was raised.
  LEDGER_EVENT_TYPE_RAISED = 12,
  // The rules asked for a sound, an animation or a word.
  LEDGER_EVENT_TYPE_CUE = 13,
  // The rules turned something away.
  LEDGER_EVENT_TYPE_REFUSED = 14,
  // The rules could not do something. The world is whole and goes on.
  LEDGER_EVENT_TYPE_FAULT = 15,
  // Some events since the last drain were not kept. It comes first.
  LEDGER_EVENT_TYPE_LOST = 16,
  // Forget what you know of this unit: the events that follow give all of it.
  LEDGER_EVENT_TYPE_RESET = 17,
  // A pool opened, or its maximum moved.
  LEDGER_EVENT_TYPE_POOL_MAX_CHANGED = 18,
  // A link was set or cleared.
  LEDGER_EVENT_TYPE_LINK_CHANGED = 19,
  // A field opened, or was written to.
  LEDGER_EVENT_TYPE_FIELD_CHANGED = 20,
  // An instance began, or its stacks, time, source or values changed.
  LEDGER_EVENT_TYPE_EFFECT_CHANGED = 21,
  // An instance is gone.
  LEDGER_EVENT_TYPE_EFFECT_ENDED = 22,
  // A unit became busy with an ability that waits.
  LEDGER_EVENT_TYPE_CAST_STARTED = 23,
  // A cast came to a `wait`, or its unit was paused or went on.
  LEDGER_EVENT_TYPE_CAST_CHANGED = 24,
  // A unit is no longer busy.
  LEDGER_EVENT_TYPE_CAST_ENDED = 25,
  // A charge was spent or came back, or its time was shortened.
  LEDGER_EVENT_TYPE_COOLDOWN_CHANGED = 26,
  // A unit gained or lost an effect that `pauses`.
  LEDGER_EVENT_TYPE_PAUSE_CHANGED = 27,
  // A `move` began or ended.
  LEDGER_EVENT_TYPE_MOTION_CHANGED = 28,
  // A unit stepped, turned or was placed.
  LEDGER_EVENT_TYPE_MOVED = 29,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerEventType LedgerEventType;
#else
typedef uint32_t LedgerEventType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is the kind of command or timer that an event followed from.
enum LedgerCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The game gave a command.
  LEDGER_CAUSE_COMMAND = 0,
  // An ability went on from a `wait`.
  LEDGER_CAUSE_CAST = 1,
  // An effect's `every` block ran.
  LEDGER_CAUSE_BEAT = 2,
  // An effect's time ran out.
  LEDGER_CAUSE_EXPIRY = 3,
  // A charge came back.
  LEDGER_CAUSE_RECHARGE = 4,
  // A `move` made a step.
  LEDGER_CAUSE_MOTION = 5,
  // A behaviour had its turn.
  LEDGER_CAUSE_BEHAVIOUR = 6,
  // The world was loaded or reloaded, or units were carried in.
  LEDGER_CAUSE_LOAD = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerCause LedgerCause;
#else
typedef uint32_t LedgerCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is what the rules turned away.
enum LedgerAttempt
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was damage.
  LEDGER_ATTEMPT_DAMAGE = 0,
  // It was healing.
  LEDGER_ATTEMPT_HEAL = 1,
  // It was a use of an ability.
  LEDGER_ATTEMPT_ACTIVATE = 2,
  // It was an application of an effect.
  LEDGER_ATTEMPT_APPLY = 3,
  // It was a death.
  LEDGER_ATTEMPT_DEATH = 4,
  // It was an event of the game's own.
  LEDGER_ATTEMPT_RAISE = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerAttempt LedgerAttempt;
#else
typedef uint32_t LedgerAttempt;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is something that the rules could not do. Later releases may add faults.
enum LedgerFault
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A number was divided by 0.
  LEDGER_FAULT_DIVISION_BY_ZERO = 0,
  // The square root of a negative number was taken.
  LEDGER_FAULT_ROOT_OF_NEGATIVE = 1,
  // A number was too large to hold.
  LEDGER_FAULT_OVERFLOW = 2,
  // Stats of several units depend on each other.
  LEDGER_FAULT_STAT_CYCLE = 3,
  // Stat reads nested too deep.
  LEDGER_FAULT_STATS_TOO_DEEP = 4,
  // Rules set each other off too deep.
  LEDGER_FAULT_TOO_DEEP = 5,
  // One command or timer did too much work.
  LEDGER_FAULT_TOO_MUCH_WORK = 6,
  // The world holds as many units as it can.
  LEDGER_FAULT_TOO_MANY_UNITS = 7,
  // The unit or the world holds as many effect instances as it can.
  LEDGER_FAULT_TOO_MANY_INSTANCES = 8,
  // A power or a logarithm has no value.
  LEDGER_FAULT_OUTSIDE_DOMAIN = 9,
  // A list was read outside its members.
  LEDGER_FAULT_OUTSIDE_LIST = 10,
  // A list would have had too many members.
  LEDGER_FAULT_LIST_TOO_LONG = 11,
  // A hit would have had too many parts.
  LEDGER_FAULT_TOO_MANY_PARTS = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerFault LedgerFault;
#else
typedef uint32_t LedgerFault;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is a way in which saved state did not fit.
enum LedgerLossReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The name is no longer declared, or no longer has that type.
  LEDGER_LOSS_REASON_GONE = 0,
  // An `every` block of the effect is gone or rewritten.
  LEDGER_LOSS_REASON_RHYTHMS = 1,
  // The effect allows fewer stacks.
  LEDGER_LOSS_REASON_STACKS = 2,
  // The effect allows fewer instances, so some were merged.
  LEDGER_LOSS_REASON_MERGED = 3,
  // The effect no longer persists, so the dead lost it.
  LEDGER_LOSS_REASON_ON_THE_DEAD = 4,
  // The effect now has a `lasts` line, so untimed instances were given a time.
  LEDGER_LOSS_REASON_UNTIMED = 5,
  // The ability has fewer charges to return.
  LEDGER_LOSS_REASON_SPENT_CHARGES = 6,
  // The pool now takes damage, so it was emptied on the dead.
  LEDGER_LOSS_REASON_POOL_OF_THE_DEAD = 7,
  // The pool has a higher `min`, so it was raised.
  LEDGER_LOSS_REASON_BELOW_MINIMUM = 8,
  // The ability could not go on from its `wait`.
  LEDGER_LOSS_REASON_INTERRUPTED = 9,
  // The unit was in the middle of the ability when it was carried to another world.
  LEDGER_LOSS_REASON_CARRIED_AWAY = 10,
  // The link led to a unit that was not carried over.
  LEDGER_LOSS_REASON_LEFT_BEHIND = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerLossReason LedgerLossReason;
#else
typedef uint32_t LedgerLossReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is a kind of thing that a catalog declares.
enum LedgerKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A `stat`.
  LEDGER_KIND_STAT = 0,
  // A `pool`.
  LEDGER_KIND_POOL = 1,
  // A `link`.
  LEDGER_KIND_LINK = 2,
  // A tag, by its full name.
  LEDGER_KIND_TAG = 3,
  // An `effect`.
  LEDGER_KIND_EFFECT = 4,
  // An `ability`.
  LEDGER_KIND_ABILITY = 5,
  // An `archetype`.
  LEDGER_KIND_ARCHETYPE = 6,
  // An `event` of the game's own.
  LEDGER_KIND_EVENT = 7,
  // A `field`.
  LEDGER_KIND_FIELD = 8,
  // A `table`.
  LEDGER_KIND_TABLE = 9,
  // An `action` that needs no `holder`.
  LEDGER_KIND_ACTION = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerKind LedgerKind;
#else
typedef uint32_t LedgerKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is the type of a value.
enum LedgerValueType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is `none`, in place of a unit, a name or a point.
  LEDGER_VALUE_TYPE_NONE = 0,
  // It is a number.
  LEDGER_VALUE_TYPE_NUMBER = 1,
  // It is a duration in ticks.
  LEDGER_VALUE_TYPE_TICKS = 2,
  // It is true or false.
  LEDGER_VALUE_TYPE_TRUTH = 3,
  // It is a text.
  LEDGER_VALUE_TYPE_TEXT = 4,
  // It is a unit.
  LEDGER_VALUE_TYPE_UNIT = 5,
  // It is a point.
  LEDGER_VALUE_TYPE_POINT = 6,
  // It is the name of a declaration or a row.
  LEDGER_VALUE_TYPE_NAME = 7,
  // It is a list or a group.
  LEDGER_VALUE_TYPE_LIST = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerValueType LedgerValueType;
#else
typedef uint32_t LedgerValueType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is a kind of number that every unit has.
enum LedgerReadingKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is a stat's value.
  LEDGER_READING_KIND_STAT = 0,
  // It is what a pool holds.
  LEDGER_READING_KIND_POOL = 1,
  // It is the most that a pool can hold.
  LEDGER_READING_KIND_POOL_MAX = 2,
  // It is the stacks of an effect.
  LEDGER_READING_KIND_STACKS = 3,
  // It is the first part of the position.
  LEDGER_READING_KIND_X = 4,
  // It is the second.
  LEDGER_READING_KIND_Y = 5,
  // It is the height.
  LEDGER_READING_KIND_Z = 6,
  // It is the facing, in degrees.
  LEDGER_READING_KIND_FACING = 7,
  // It is 1 for the dead, and otherwise 0.
  LEDGER_READING_KIND_DEAD = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LedgerReadingKind LedgerReadingKind;
#else
typedef uint32_t LedgerReadingKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// This is a handle to compiled rules, which any number of worlds and threads can share.
typedef uint64_t LedgerCatalog;

// This is a place in a catalog's files.
typedef struct LedgerLocation {
  // This is the file.
  const char *path;
  // This is counted from 1.
  uint32_t line;
  // This is counted in characters, from 1.
  uint32_t column;
} LedgerLocation;

// This is an error or a warning. Its wording is for people, and may change.
typedef struct LedgerDiagnostic {
  // This is where it is.
  struct LedgerLocation location;
  // This says what is wrong.
  const char *message;
  // These say how it might be mended.
  const char *const *hints;
  // This counts them.
  size_t hint_count;
} LedgerDiagnostic;

// This is what compiling had to say.
typedef struct LedgerCompileReport {
  // These are the errors if it failed, and otherwise the warnings.
  const struct LedgerDiagnostic *diagnostics;
  // This counts them.
  size_t diagnostic_count;
  // These are the paths of the files that it needs and was not given.
  const char *const *wanted;
  // This counts them.
  size_t wanted_count;
} LedgerCompileReport;

// This is one file of a catalog.
typedef struct LedgerFile {
  // This is its path, as it was given or as `wanted` listed it.
  const char *path;
  // These are its bytes, in any encoding that a text editor or a spreadsheet writes.
  const uint8_t *bytes;
  // This counts them.
  size_t byte_count;
  // This is null, or else the reason that it cannot be read, to be reported at the line that names it.
  const char *problem;
} LedgerFile;

// This stands for something that a catalog declares; 0 stands for none. It is good only with that catalog, and needs no
// freeing. Its low 28 bits are its place among those of its kind, and the next 4 are that kind.
typedef uint64_t LedgerName;

// This is a unit's number; 0 stands for none. It survives a save, a restore and a reload, and is never used twice on one
// timeline.
typedef uint32_t LedgerUnit;

// This is a place in space.
typedef struct LedgerPoint {
  // This is along the ground.
  double x;
  // This is along the ground too.
  double y;
  // This is height.
  double z;
} LedgerPoint;

// This is what a cue, a field, a `let` or a cell holds. A number may be given for a duration, a text for a name, and
// one member for a list.
typedef struct LedgerValue {
  // This is a `LedgerValueType`.
  uint32_t value_type;
  // This holds a unit.
  LedgerUnit unit;
  // This holds a number or a duration, or 1 or 0 for a truth.
  double number;
  // This holds a point.
  struct LedgerPoint point;
  // This holds a text or a name.
  const char *text;
  // This holds a list's members.
  const struct LedgerValue *members;
  // This counts them.
  size_t member_count;
  // This is what the value is called, where values go by name: after `with`, in an effect, or in a row.
  const char *label;
} LedgerValue;

// This is one row of a table.
typedef struct LedgerRow {
  // This is its name in the rules, such as `IceFang`.
  const char *name;
  // This is its key as it was typed, such as `Ice Fang`.
  const char *key;
  // These are labelled with their columns.
  const struct LedgerValue *cells;
  // This counts them.
  size_t cell_count;
} LedgerRow;

// This is a handle to units, effects and time under one catalog. Calls on one world from several threads take turns.
typedef uint64_t LedgerWorld;

// This is a handle to a world's state at one moment, for rollback.
typedef uint64_t LedgerSnapshot;

// This is one `NAME = VALUE` after a `make`'s `with`.
typedef struct LedgerSetting {
  // This is a link, a stat, a pool or a field.
  LedgerName name;
  // This is the link's unit, the stat's base, the pool's opening balance or the field's value.
  struct LedgerValue value;
} LedgerSetting;

// This is what follows `make`. All but the archetype may be left as 0.
typedef struct LedgerNewUnit {
  // This is what it is made from.
  LedgerName archetype;
  // This is where it stands, which is also its home.
  struct LedgerPoint position;
  // This is which way it faces, in degrees.
  double facing;
  // These replace what the archetype gives.
  const struct LedgerSetting *settings;
  // This counts them.
  size_t setting_count;
} LedgerNewUnit;

// This is one part of a hit.
typedef struct LedgerPart {
  // This is its share of the hit.
  double amount;
  // These are its tags.
  const LedgerName *tags;
  // This counts them.
  size_t tag_count;
} LedgerPart;

// This is what an ability is used at. A null pointer to one is no target.
typedef struct LedgerAim {
  // These are the units that it is aimed at. For `target point`, one unit stands for where it is now.
  const LedgerUnit *units;
  // This counts them.
  size_t unit_count;
  // This is null, or else the point that it is aimed at instead.
  const struct LedgerPoint *point;
} LedgerAim;

// This is an ability that a unit is in the middle of, at one of its `wait` lines.
typedef struct LedgerCast {
  // This is 0 if the unit is not busy.
  LedgerName ability;
  // This is until the `wait` ends, or -1 if it has no time. It stands still while the unit is paused.
  int64_t ticks_left;
  // This is since the `wait` began, less any pause.
  uint64_t ticks_gone;
} LedgerCast;

// This is the state of an ability's charges.
typedef struct LedgerCooldown {
  // This counts those in hand.
  uint32_t charges;
  // This counts them when full.
  uint32_t max_charges;
  // This is until the next returns, or 0 when full.
  uint64_t ticks_left;
  // This is since that one began to return.
  uint64_t ticks_gone;
} LedgerCooldown;

// This is why an ability cannot be used now.
typedef struct LedgerDenial {
  // This is the first reason that applies, or `LEDGER_OUTCOME_DONE` if it can be used.
  LedgerOutcome reason;
  // This is the effect that blocks it, or 0.
  LedgerName blocked_by;
  // This is the text after a `requires` line's `else`, or null.
  const char *text;
} LedgerDenial;

// This is what an ability costs in one pool.
typedef struct LedgerCost {
  // This is the pool.
  LedgerName pool;
  // This is what it takes.
  double amount;
} LedgerCost;

// This is what an ability would take of one unit now, after that unit's modifiers.
typedef struct LedgerAbilityInfo {
  // This is how long a charge that was spent now would take to return.
  double cooldown_ticks;
  // This is how far off its target may be, or infinity.
  double range;
  // This is what it is aimed at.
  LedgerTargeting targeting;
  // This is how many units it takes.
  uint32_t target_count;
  // This is whom those must be among.
  LedgerSide side;
  // This says whether fewer will do.
  bool up_to;
  // This says whether they must be dead.
  bool dead;
  // This says whether the unit's pools hold enough for the costs.
  bool affordable;
  // These are its costs.
  const struct LedgerCost *costs;
  // This counts them.
  size_t cost_count;
} LedgerAbilityInfo;

// This is one line of one instance that changes a stat.
typedef struct LedgerModifier {
  // This is the effect that it is a line of.
  LedgerName effect;
  // This is negative for `-` and `reduced`. An `increased 20%` is 0.2.
  double value;
  // This says what it does with its value.
  LedgerModifierKind kind;
  // This is false if its `when` does not hold, or another has taken its place.
  bool counts;
} LedgerModifier;

// This is a stat's value, with all that it is made of.
typedef struct LedgerStatParts {
  // This is what `ledger_stat` gives.
  double value;
  // This is before any modifier.
  double base;
  // This is the stat's `min`, or minus infinity.
  double min;
  // This is its `max`, or infinity.
  double max;
  // These are in catalog order.
  const struct LedgerModifier *modifiers;
  // This counts them.
  size_t modifier_count;
} LedgerStatParts;

// This is a `move` that is under way.
typedef struct LedgerMotion {
  // This is where it began.
  struct LedgerPoint from;
  // This is where it ends.
  struct LedgerPoint to;
  // This is the top of its arc.
  double height;
  // This counts the steps still to make. It is 0 if the unit has no motion.
  uint64_t ticks_left;
  // This counts the steps made.
  uint64_t ticks_gone;
} LedgerMotion;

// This is an instance of an effect on a unit.
typedef struct LedgerHeldEffect {
  // This is what it is an instance of.
  LedgerName effect;
  // This is at least 1.
  uint64_t stacks;
  // This is -1 if it is untimed.
  int64_t ticks_left;
  // This is since its time last began.
  uint64_t ticks_gone;
  // This is who applied it last, or 0.
  LedgerUnit source;
  // This says whether it came from its archetype's `has` line.
  bool innate;
} LedgerHeldEffect;

// This is a `says` line with its values worked out.
typedef struct LedgerDescription {
  // This is the whole of it, or null if there is no such line.
  const char *text;
  // This is the same with each value's place in braces, such as `Deals {0}.`, as a key for a translation.
  const char *text_template;
  // These are the values, each labelled with how the text shows it.
  const struct LedgerValue *values;
  // This counts them.
  size_t value_count;
} LedgerDescription;

// This picks units as the language's selectors do.
typedef struct LedgerSelector {
  // This is how far off they may be, or infinity.
  double within;
  // This is a `LedgerSide`.
  uint32_t side;
  // This is the most that it picks, or `UINT32_MAX`.
  uint32_t nearest;
  // This says whether it picks the dead, rather than the living.
  bool dead;
  // This is null, or else the point to measure from in place of the unit.
  const struct LedgerPoint *centre;
} LedgerSelector;

// This is one number that every unit has.
typedef struct LedgerReading {
  // This is the stat, the pool or the effect, where its kind needs one.
  LedgerName name;
  // This is a `LedgerReadingKind`.
  uint32_t kind;
} LedgerReading;

// This is something that happened. It comes before all that follows from it, and may name a unit that has since gone.
// The fields that its type does not use are 0.
typedef struct LedgerEvent {
  // This says what happened.
  LedgerEventType event_type;
  // This is whom it happened to. It is 0 only for a fault, and for lost events.
  LedgerUnit unit;
  // This is who is credited with it; or an ability's first target, the body that was met, or a link's unit.
  LedgerUnit other;
  // This is what it followed from.
  LedgerCause cause;
  // This is whose timer that was.
  LedgerUnit cause_unit;
  // This is what was refused.
  LedgerAttempt attempt;
  // This is why.
  LedgerOutcome reason;
  // This is a fault's kind.
  LedgerFault fault;
  // This is when it happened.
  uint64_t tick;
  // This is the ability or the effect whose timer it followed from.
  LedgerName cause_name;
  // This is the archetype, pool, ability, effect, event, link or field that it is about.
  LedgerName name;
  // This is the ability or the effect behind a hit, a heal or a death.
  LedgerName origin;
  // This tells an instance of an effect from every other, until the next reset. An older one has a lower number.
  uint64_t instance;
  // This is an amount after every `before` rule; or how far a pool moved, or a collision's speed.
  double amount;
  // This is a hit's or a heal's amount before any rule.
  double original;
  // This is what shields took of a hit.
  double absorbed;
  // This is how far a hit or a heal moved the pool.
  double applied;
  // This is what a pool now holds.
  double value;
  // This is a pool's new maximum.
  double max;
  // This is which way a unit that moved now faces, in degrees.
  double facing;
  // This is where a unit moved to, or where it stood at a cue.
  struct LedgerPoint position;
  // This says whether a reset unit is dead, a cast that started was triggered, a cast that ended was interrupted, a
  // unit is paused, or a unit that moved was made or placed there.
  bool flag;
  // These are the tags of a hit, a heal, a death or an event of the game's own, with every tag above them.
  const LedgerName *tags;
  // This counts them.
  size_t tag_count;
  // These are the parts of a hit that landed in several.
  const struct LedgerPart *parts;
  // This counts them.
  size_t part_count;
  // These are the labelled values of a cue or an event of the game's own, or the one value of a field.
  const struct LedgerValue *values;
  // This counts them.
  size_t value_count;
  // This is a cue's text, or a fault in words.
  const char *text;
  // This is a fault's line.
  const struct LedgerLocation *location;
  // This is an instance that changed.
  const struct LedgerHeldEffect *held;
  // This is a cast that changed.
  const struct LedgerCast *cast;
  // This is a cooldown that changed.
  const struct LedgerCooldown *cooldown;
  // This is a motion that began. It is null for one that ended.
  const struct LedgerMotion *motion;
  // This is null. It lets a later release add to an event without changing its size.
  const void *reserved;
} LedgerEvent;

// This is one thing that a load dropped or changed.
typedef struct LedgerLoss {
  // This is why it could not be kept.
  LedgerLossReason reason;
  // This counts the units, instances, stacks or charges that it touched.
  uint64_t count;
  // This is the word for what `name` names, such as `effect`.
  const char *kind;
  // This is its name in the save.
  const char *name;
  // This says all of that for people.
  const char *message;
} LedgerLoss;

// This is a unit that was carried to another world.
typedef struct LedgerCarried {
  // This is its number in the save.
  LedgerUnit before;
  // This is its number now.
  LedgerUnit after;
} LedgerCarried;

// This is what came of a load.
typedef struct LedgerLoadReport {
  // These are what it could not keep.
  const struct LedgerLoss *losses;
  // This counts them.
  size_t loss_count;
  // These are the units that `ledger_load_units` added, oldest first.
  const struct LedgerCarried *carried;
  // This counts them.
  size_t carried_count;
} LedgerLoadReport;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Gives the message of this thread's last failed call, for people to read. It is good until the next one fails.
const char *ledger_last_error(void);

// Compiles the text of a `.ledger` file that includes no other. The report is given even if that fails.
LedgerStatus ledger_catalog_compile(const char *source, LedgerCatalog *catalog, struct LedgerCompileReport *report);

// Compiles the file at `path` on disk, with the files that it includes and the sheets that it names.
LedgerStatus ledger_catalog_open(const char *path, LedgerCatalog *catalog, struct LedgerCompileReport *report);

// Compiles the file at `path` from files in memory. While it gives `LEDGER_STATUS_NEEDS_FILES`, add those that the
// report lists as wanted, and call it again.
LedgerStatus ledger_catalog_compile_files(const char *path,
                                          const struct LedgerFile *files,
                                          size_t file_count,
                                          LedgerCatalog *catalog,
                                          struct LedgerCompileReport *report);

// Frees a catalog. The worlds that run it go on, and its names stay good while one does.
LedgerStatus ledger_catalog_free(LedgerCatalog catalog);

// Gives the number of ticks in a second.
LedgerStatus ledger_catalog_rate(LedgerCatalog catalog, uint32_t *rate);

// Gives a hash of the rules, for peers to compare within one release. Comments and layout do not count.
LedgerStatus ledger_catalog_fingerprint(LedgerCatalog catalog, uint64_t *fingerprint);

// Looks up a name of one `LedgerKind`.
LedgerStatus ledger_catalog_find(LedgerCatalog catalog, uint32_t name_kind, const char *text, LedgerName *name);

// Gives every name of one `LedgerKind`, in catalog order.
LedgerStatus ledger_catalog_names(LedgerCatalog catalog, uint32_t name_kind, const LedgerName **names, size_t *count);

// Gives the text of a name. It lasts as long as the name is good.
LedgerStatus ledger_name_text(LedgerName name, const char **text);

// Gives what to show a player of an ability, an effect or an archetype: its row's key, or else its name.
LedgerStatus ledger_name_title(LedgerName name, const char **title);

// Gives the tags of an ability, an effect or an archetype, with every tag above them.
LedgerStatus ledger_name_tags(LedgerName name, const LedgerName **tags, size_t *count);

// Gives a table's rows, in order.
LedgerStatus ledger_table_rows(LedgerName table, const struct LedgerRow **rows, size_t *count);

// Makes an empty world at tick 0, recording events.
LedgerStatus ledger_world_new(LedgerCatalog catalog, uint64_t seed, LedgerWorld *world);

// Frees a world.
LedgerStatus ledger_world_free(LedgerWorld world);

// Gives the ticks since the world began.
LedgerStatus ledger_now(LedgerWorld world, uint64_t *tick);

// Runs so many ticks. Those in which nothing is due cost nothing.
LedgerStatus ledger_advance(LedgerWorld world, uint64_t ticks);

// Gives a hash of the state, to tell whether two worlds have drifted apart. Compare it within one release.
LedgerStatus ledger_checksum(LedgerWorld world, uint64_t *checksum);

// Keeps the state as it is now.
LedgerStatus ledger_snapshot(LedgerWorld world, LedgerSnapshot *snapshot);

// Goes back to a snapshot taken under this catalog. Events not yet drained are forgotten.
LedgerStatus ledger_restore(LedgerWorld world, LedgerSnapshot snapshot);

// Frees a snapshot.
LedgerStatus ledger_snapshot_free(LedgerSnapshot snapshot);

// Makes a unit.
LedgerStatus ledger_make(LedgerWorld world, const struct LedgerNewUnit *new_unit, LedgerUnit *unit);

// Interrupts a unit's ability, removes its effects, and takes it out of the world.
LedgerStatus ledger_despawn(LedgerWorld world, LedgerUnit unit, LedgerOutcome *outcome);

// Deals damage, credited to `source` unless that is 0.
LedgerStatus ledger_deal(LedgerWorld world,
                         LedgerUnit unit,
                         double amount,
                         LedgerUnit source,
                         const LedgerName *tags,
                         size_t tag_count,
                         LedgerOutcome *outcome);

// Deals damage in one or more parts, as one hit. Every part has `tags` besides its own.
LedgerStatus ledger_deal_parts(LedgerWorld world,
                               LedgerUnit unit,
                               const struct LedgerPart *parts,
                               size_t part_count,
                               LedgerUnit source,
                               const LedgerName *tags,
                               size_t tag_count,
                               LedgerOutcome *outcome);

// Heals, credited to `source` unless that is 0.
LedgerStatus ledger_heal(LedgerWorld world,
                         LedgerUnit unit,
                         double amount,
                         LedgerUnit source,
                         const LedgerName *tags,
                         size_t tag_count,
                         LedgerOutcome *outcome);

// Raises an event of the game's own, with labelled values for some of those that it declares.
LedgerStatus ledger_raise(LedgerWorld world,
                          LedgerUnit unit,
                          LedgerName event,
                          double amount,
                          LedgerUnit source,
                          const LedgerName *tags,
                          size_t tag_count,
                          const struct LedgerValue *values,
                          size_t value_count,
                          LedgerOutcome *outcome);

// Brings a dead unit back with this much in its damage pool.
LedgerStatus ledger_revive(LedgerWorld world, LedgerUnit unit, double health, LedgerOutcome *outcome);

// Applies so many stacks of an effect. `ticks` replaces its `lasts` unless it is -1, and labelled values replace its
// `let` values.
LedgerStatus ledger_apply(LedgerWorld world,
                          LedgerUnit unit,
                          LedgerName effect,
                          uint32_t stacks,
                          LedgerUnit source,
                          int64_t ticks,
                          const struct LedgerValue *values,
                          size_t value_count,
                          LedgerOutcome *outcome);

// Removes every instance of an effect or, given a tag, of every effect with that tag.
LedgerStatus ledger_remove(LedgerWorld world, LedgerUnit unit, LedgerName effect_or_tag, LedgerOutcome *outcome);

// Removes so many stacks of an effect, from its oldest instance first.
LedgerStatus ledger_remove_stacks(LedgerWorld world,
                                  LedgerUnit unit,
                                  LedgerName effect,
                                  uint32_t stacks,
                                  LedgerOutcome *outcome);

// Adds to the time left of each timed instance of an effect. A negative takes away, leaving at least a tick.
LedgerStatus ledger_extend(LedgerWorld world,
                           LedgerUnit unit,
                           LedgerName effect,
                           int64_t ticks,
                           LedgerOutcome *outcome);

// Puts a unit somewhere at once. It ends any motion, and meets nothing.
LedgerStatus ledger_place(LedgerWorld world, LedgerUnit unit, double x, double y, double z, LedgerOutcome *outcome);

// Places each unit at its point, in order. If one fails, those before it stay placed.
LedgerStatus ledger_place_many(LedgerWorld world,
                               const LedgerUnit *units,
                               const struct LedgerPoint *points,
                               size_t count);

// Starts a `move`, in an arc of this height or, for 0, in a straight line.
LedgerStatus ledger_move_to(LedgerWorld world,
                            LedgerUnit unit,
                            double x,
                            double y,
                            double z,
                            uint64_t ticks,
                            double height,
                            LedgerOutcome *outcome);

// Ends a unit's motion where it stands.
LedgerStatus ledger_halt(LedgerWorld world, LedgerUnit unit, LedgerOutcome *outcome);

// Turns a unit toward a point.
LedgerStatus ledger_face(LedgerWorld world, LedgerUnit unit, double x, double y, double z, LedgerOutcome *outcome);

// Has a unit face this way, in degrees from the `x` axis toward the `y` axis.
LedgerStatus ledger_set_facing(LedgerWorld world, LedgerUnit unit, double degrees, LedgerOutcome *outcome);

// Turns a unit by so many degrees.
LedgerStatus ledger_add_facing(LedgerWorld world, LedgerUnit unit, double degrees, LedgerOutcome *outcome);

// Sets a pool within its bounds, credited to `source` unless that is 0. No `before` rule sees it.
LedgerStatus ledger_set_pool(LedgerWorld world,
                             LedgerUnit unit,
                             LedgerName pool,
                             double value,
                             LedgerUnit source,
                             LedgerOutcome *outcome);

// Adds to a pool in the same way, or takes from it with a negative.
LedgerStatus ledger_add_pool(LedgerWorld world,
                             LedgerUnit unit,
                             LedgerName pool,
                             double by,
                             LedgerUnit source,
                             LedgerOutcome *outcome);

// Replaces a stat's base.
LedgerStatus ledger_set_base(LedgerWorld world, LedgerUnit unit, LedgerName stat, double value, LedgerOutcome *outcome);

// Adds to a stat's base, for good.
LedgerStatus ledger_add_base(LedgerWorld world, LedgerUnit unit, LedgerName stat, double by, LedgerOutcome *outcome);

// Sets a link, or clears it with 0.
LedgerStatus ledger_set_link(LedgerWorld world,
                             LedgerUnit unit,
                             LedgerName link,
                             LedgerUnit to,
                             LedgerOutcome *outcome);

// Replaces what a field holds.
LedgerStatus ledger_set_field(LedgerWorld world,
                              LedgerUnit unit,
                              LedgerName field,
                              const struct LedgerValue *value,
                              LedgerOutcome *outcome);

// Adds to a field that is a number or a duration, or appends to one that is a group or a list.
LedgerStatus ledger_add_field(LedgerWorld world,
                              LedgerUnit unit,
                              LedgerName field,
                              const struct LedgerValue *value,
                              LedgerOutcome *outcome);

// Takes members out of a field that is a group or a list.
LedgerStatus ledger_take_field(LedgerWorld world,
                               LedgerUnit unit,
                               LedgerName field,
                               const struct LedgerValue *value,
                               LedgerOutcome *outcome);

// Raises a cue with labelled values. It changes nothing, but marks the moment in the events and in a capture.
LedgerStatus ledger_cue(LedgerWorld world,
                        LedgerUnit unit,
                        const char *text,
                        const struct LedgerValue *values,
                        size_t value_count,
                        LedgerOutcome *outcome);

// Runs an action, as `do` does. Arguments at the end that have defaults may be left out.
LedgerStatus ledger_run_action(LedgerWorld world,
                               LedgerName action,
                               const struct LedgerValue *values,
                               size_t value_count,
                               LedgerOutcome *outcome);

// Starts every random stream again from this seed.
LedgerStatus ledger_reseed(LedgerWorld world, uint64_t seed);

// Rigs the next random draw that is not rigged yet. It is at least 0 and below 1.
LedgerStatus ledger_rig_roll(LedgerWorld world, double draw);

// Uses an ability.
LedgerStatus ledger_act(LedgerWorld world,
                        LedgerUnit unit,
                        LedgerName ability,
                        const struct LedgerAim *aim,
                        LedgerOutcome *outcome);

// Runs an ability's body with nothing paid, and no test but that the unit is alive and free.
LedgerStatus ledger_trigger(LedgerWorld world,
                            LedgerUnit unit,
                            LedgerName ability,
                            const struct LedgerAim *aim,
                            LedgerOutcome *outcome);

// Ends the ability that a unit is in the middle of.
LedgerStatus ledger_interrupt(LedgerWorld world, LedgerUnit unit, LedgerOutcome *outcome);

// Brings the charges of an ability, or of every ability with a tag, back sooner by so many ticks. With -1 they all
// come back now.
LedgerStatus ledger_recharge(LedgerWorld world,
                             LedgerUnit unit,
                             LedgerName ability_or_tag,
                             int64_t ticks,
                             LedgerOutcome *outcome);

// Gives the abilities that anything grants the unit, in catalog order.
LedgerStatus ledger_abilities(LedgerWorld world, LedgerUnit unit, const LedgerName **abilities, size_t *count);

// Gives how far the unit is through its ability.
LedgerStatus ledger_cast(LedgerWorld world, LedgerUnit unit, struct LedgerCast *cast);

// Gives an ability's charges, and the time until the next returns.
LedgerStatus ledger_cooldown(LedgerWorld world, LedgerUnit unit, LedgerName ability, struct LedgerCooldown *cooldown);

// Gives why `ledger_act` would be refused. A `before` rule may still prevent what this allows.
LedgerStatus ledger_why_not(LedgerWorld world,
                            LedgerUnit unit,
                            LedgerName ability,
                            const struct LedgerAim *aim,
                            struct LedgerDenial *denial);

// Gives an ability's cost, cooldown, targeting and range.
LedgerStatus ledger_ability_info(LedgerWorld world,
                                 LedgerUnit unit,
                                 LedgerName ability,
                                 struct LedgerAbilityInfo *info);

// Gives every unit, oldest first.
LedgerStatus ledger_units(LedgerWorld world, const LedgerUnit **units, size_t *count);

// Says whether the unit has been made and has not despawned.
LedgerStatus ledger_contains(LedgerWorld world, LedgerUnit unit, bool *contains);

// Gives what the unit was made from.
LedgerStatus ledger_archetype(LedgerWorld world, LedgerUnit unit, LedgerName *archetype);

// Gives a stat's value, with its modifiers.
LedgerStatus ledger_stat(LedgerWorld world, LedgerUnit unit, LedgerName stat, double *value);

// Gives a stat's base, modifiers and limits.
LedgerStatus ledger_stat_parts(LedgerWorld world, LedgerUnit unit, LedgerName stat, struct LedgerStatParts *parts);

// Gives what a pool holds.
LedgerStatus ledger_pool(LedgerWorld world, LedgerUnit unit, LedgerName pool, double *value);

// Gives the most that a pool can hold now.
LedgerStatus ledger_pool_max(LedgerWorld world, LedgerUnit unit, LedgerName pool, double *max);

// Gives the unit that a link leads to, or 0.
LedgerStatus ledger_link(LedgerWorld world, LedgerUnit unit, LedgerName link, LedgerUnit *to);

// Gives what a field holds.
LedgerStatus ledger_field(LedgerWorld world, LedgerUnit unit, LedgerName field, struct LedgerValue *value);

// Gives where the unit stands.
LedgerStatus ledger_position(LedgerWorld world, LedgerUnit unit, struct LedgerPoint *position);

// Gives the radius of the unit's body, or -1 if it has none.
LedgerStatus ledger_radius(LedgerWorld world, LedgerUnit unit, double *radius);

// Gives which way the unit faces, in degrees from the `x` axis toward the `y` axis.
LedgerStatus ledger_facing(LedgerWorld world, LedgerUnit unit, double *degrees);

// Gives the `move` that the unit is making.
LedgerStatus ledger_motion(LedgerWorld world, LedgerUnit unit, struct LedgerMotion *motion);

// Says whether the unit is dead.
LedgerStatus ledger_is_dead(LedgerWorld world, LedgerUnit unit, bool *is_dead);

// Says whether the unit holds an effect that `pauses`.
LedgerStatus ledger_is_paused(LedgerWorld world, LedgerUnit unit, bool *is_paused);

// Says whether the unit's archetype or effects carry the tag, or one below it.
LedgerStatus ledger_has_tag(LedgerWorld world, LedgerUnit unit, LedgerName tag, bool *has_tag);

// Gives the stacks of an effect on the unit, summed over its instances.
LedgerStatus ledger_stacks(LedgerWorld world, LedgerUnit unit, LedgerName effect, uint64_t *stacks);

// Gives the unit's effect instances, oldest first.
LedgerStatus ledger_effects(LedgerWorld world, LedgerUnit unit, const struct LedgerHeldEffect **effects, size_t *count);

// Gives a list for each of the unit's instances of an effect, oldest first. Its members are the labelled `let` values.
LedgerStatus ledger_effect_values(LedgerWorld world,
                                  LedgerUnit unit,
                                  LedgerName effect,
                                  const struct LedgerValue **instances,
                                  size_t *count);

// Gives the `says` line of an ability, an effect or an archetype, with this unit's numbers. `target` may be 0.
LedgerStatus ledger_says(LedgerWorld world,
                         LedgerUnit unit,
                         LedgerName subject,
                         LedgerUnit target,
                         struct LedgerDescription *description);

// Gives the units that a selector picks for this one, nearest first.
LedgerStatus ledger_select(LedgerWorld world,
                           LedgerUnit unit,
                           const struct LedgerSelector *selector,
                           const LedgerUnit **units,
                           size_t *count);

// Writes every reading of the first unit, then every reading of the second, and so on, into the caller's own array.
// That must have room for `unit_count * reading_count` numbers.
LedgerStatus ledger_read_many(LedgerWorld world,
                              const LedgerUnit *units,
                              size_t unit_count,
                              const struct LedgerReading *readings,
                              size_t reading_count,
                              double *results);

// Takes what has happened since this was last called, in order. The events are the world's own, and last until it is
// next drained or is freed, so the loop over them can read and command it.
LedgerStatus ledger_drain_events(LedgerWorld world, const struct LedgerEvent **events, size_t *count);

// Turns the recording of events on or off. Nothing else changes, but a world runs faster without.
LedgerStatus ledger_set_recording(LedgerWorld world, bool on);

// Raises a reset for each unit, with the events that give all its state: for after a load, a restore or lost events.
LedgerStatus ledger_resend_state(LedgerWorld world);

// Gives the state as bytes that every later release loads, under this catalog or an edited one.
LedgerStatus ledger_save(LedgerWorld world, const uint8_t **bytes, size_t *byte_count);

// Makes a world from a save, recording events.
LedgerStatus ledger_world_load(LedgerCatalog catalog,
                               const uint8_t *bytes,
                               size_t byte_count,
                               LedgerWorld *world,
                               struct LedgerLoadReport *report);

// Goes on under edited rules. Units keep their numbers; look names up again in the new catalog.
LedgerStatus ledger_reload(LedgerWorld world, LedgerCatalog catalog, struct LedgerLoadReport *report);

// Gives a save that holds only these units, with their effects, values and cooldowns.
LedgerStatus ledger_save_units(LedgerWorld world,
                               const LedgerUnit *units,
                               size_t unit_count,
                               const uint8_t **bytes,
                               size_t *byte_count);

// Adds every unit of a save to the world. What names any other unit becomes `none`, and a cast is interrupted.
LedgerStatus ledger_load_units(LedgerWorld world,
                               const uint8_t *bytes,
                               size_t byte_count,
                               struct LedgerLoadReport *report);

// Keeps the commands of the last so many ticks, for a capture. 0 keeps none.
LedgerStatus ledger_set_capture(LedgerWorld world, uint64_t ticks);

// Gives what has been kept as the text of a `.play` file, to be saved beside the catalog's first file.
LedgerStatus ledger_capture_play(LedgerWorld world, const char **play);

// Gives a link that opens the capture, with the rules, in the playground at this address.
LedgerStatus ledger_capture_link(LedgerWorld world, const char *playground, const char **link);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LEDGER_H */
