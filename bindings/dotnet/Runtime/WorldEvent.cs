// This file defines an event.
using System;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>This is something that happened. It can be read until its world is next drained.</summary>
    /// <remarks>The properties that its type does not use have their defaults. It may name a unit that has since
    /// gone.</remarks>
    public readonly unsafe struct WorldEvent
    {
        private readonly EventList list;
        private readonly int index, drain;

        internal WorldEvent(EventList list, int index, int drain) =>
            (this.list, this.index, this.drain) = (list, index, drain);

        /// <summary>This says what happened.</summary>
        public EventType Type => (EventType)Raw.event_type;
        /// <summary>This is when it happened.</summary>
        public long Tick => (long)Raw.tick;
        /// <summary>This is whom it happened to. It is none only for a fault, and for lost events.</summary>
        public Unit Unit => new Unit(Raw.unit);
        /// <summary>This is who is credited with it.</summary>
        public Unit Source => HasOther ? default : new Unit(Raw.other);
        /// <summary>
        /// This is an ability's first target, the body that was met, or the unit that a link now leads to.
        /// </summary>
        public Unit Other => HasOther ? new Unit(Raw.other) : default;
        /// <summary>This is the kind of command or timer that it followed from.</summary>
        public Cause Cause => (Cause)Raw.cause;
        /// <summary>This is whose timer that was.</summary>
        public Unit CauseUnit => new Unit(Raw.cause_unit);
        /// <summary>This is the ability whose timer it was.</summary>
        public Ability CauseAbility => new Ability(Names.If(LedgerKind.Ability, Raw.cause_name));
        /// <summary>This is the effect whose timer it was.</summary>
        public Effect CauseEffect => new Effect(Names.If(LedgerKind.Effect, Raw.cause_name));
        /// <summary>This is the ability that it is about, or that is behind a hit, a heal or a death.</summary>
        public Ability Ability => new Ability(Name(LedgerKind.Ability));
        /// <summary>This is the effect that it is about, or that is behind a hit, a heal or a death.</summary>
        public Effect Effect => new Effect(Name(LedgerKind.Effect));
        /// <summary>This is the archetype of a unit that was made or reset.</summary>
        public Archetype Archetype => new Archetype(Name(LedgerKind.Archetype));
        /// <summary>This is the pool that changed.</summary>
        public Pool Pool => new Pool(Name(LedgerKind.Pool));
        /// <summary>This is the link that changed.</summary>
        public Link Link => new Link(Name(LedgerKind.Link));
        /// <summary>This is the field that changed.</summary>
        public Field Field => new Field(Name(LedgerKind.Field));
        /// <summary>This is the event of the game's own that was raised or refused.</summary>
        public GameEvent Event => new GameEvent(Name(LedgerKind.Event));
        /// <summary>
        /// This is an amount after every <c>before</c> rule; or how far a pool moved, or a collision's speed.
        /// </summary>
        public double Amount => Raw.amount;
        /// <summary>This is a hit's or a heal's amount before any rule.</summary>
        public double Original => Raw.original;
        /// <summary>This is what shields took of a hit.</summary>
        public double Absorbed => Raw.absorbed;
        /// <summary>This is how far a hit or a heal moved the pool.</summary>
        public double Applied => Raw.applied;
        /// <summary>This is what a pool now holds.</summary>
        public double Value => Raw.value;
        /// <summary>This is a pool's new maximum.</summary>
        public double Max => Raw.max;
        /// <summary>This is where a unit moved to, or where it stood at a cue.</summary>
        public Point Position => new Point(Raw.position);
        /// <summary>This is which way a unit that moved now faces, in degrees.</summary>
        public double Facing => Raw.facing;
        /// <summary>This tells an instance of an effect from every other, until the next reset.</summary>
        public long Instance => (long)Raw.instance;
        /// <summary>This is what was refused.</summary>
        public Attempt Attempt => (Attempt)Raw.attempt;
        /// <summary>This is why.</summary>
        public Outcome Reason => (Outcome)Raw.reason;
        /// <summary>This is a fault's kind.</summary>
        public Fault Fault => (Fault)Raw.fault;
        /// <summary>This says whether a unit that was reset is dead.</summary>
        public bool IsDead => Flag(EventType.Reset);
        /// <summary>This says whether a unit whose pause changed is paused.</summary>
        public bool IsPaused => Flag(EventType.PauseChanged);
        /// <summary>This says whether a cast that started was triggered.</summary>
        public bool WasTriggered => Flag(EventType.CastStarted);
        /// <summary>This says whether a cast that ended was interrupted.</summary>
        public bool WasInterrupted => Flag(EventType.CastEnded);
        /// <summary>
        /// This says whether a unit that moved was made or placed there, so that it should not be seen to slide.
        /// </summary>
        public bool Jumped => Flag(EventType.Moved);
        /// <summary>
        /// These are the tags of a hit, a heal, a death or an event of the game's own, with every tag above them.
        /// </summary>
        public ReadOnlySpan<Tag> Tags => Raw.tags == null ? default : Details.Tags.AsSpan();
        /// <summary>These are the parts of a hit that landed in several.</summary>
        public ReadOnlySpan<Part> Parts => Raw.parts == null ? default : Details.Parts.AsSpan();
        /// <summary>These are the values of a cue or an event of the game's own, or the one value of a field.</summary>
        public ReadOnlySpan<NamedValue> Values => Raw.values == null ? default : Details.Values.AsSpan();
        /// <summary>This is a cue's text, or a fault in words.</summary>
        public string Text => Raw.text == null ? "" : Details.Text;
        /// <summary>This is a fault's line.</summary>
        public Location? Location => Raw.location == null ? null : Details.Location;
        /// <summary>This is an instance that changed.</summary>
        public HeldEffect? Held => Raw.held == null ? null : Details.Held;
        /// <summary>This is a cast that changed.</summary>
        public Cast? Cast => Raw.cast == null ? null : Details.Cast;
        /// <summary>This is a cooldown that changed.</summary>
        public Cooldown? Cooldown => Raw.cooldown == null ? null : Details.Cooldown;
        /// <summary>This is a motion that began. It is null for one that ended.</summary>
        public Motion? Motion => Raw.motion == null ? null : Details.Motion;

        private ref LedgerEvent Raw => ref list.Raw[list.Drain == drain ? index : Stale()];
        private ref EventList.Details Details => ref list.Extra[index];
        private bool HasOther =>
            Type == EventType.Activated || Type == EventType.Collided || Type == EventType.LinkChanged;

        private ulong Name(LedgerKind kind) => Names.If(kind, Raw.name != 0 ? Raw.name : Raw.origin);

        private bool Flag(EventType type) => Type == type && Raw.flag;

        private static int Stale() =>
            throw new InvalidOperationException("The world has been drained again since this event.");
    }
}
