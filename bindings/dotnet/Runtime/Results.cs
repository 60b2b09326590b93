// This file defines what a world gives when it is read.
using System.Collections.Generic;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>This is an instance of an effect on a unit.</summary>
    public readonly struct HeldEffect
    {
        internal unsafe HeldEffect(LedgerHeldEffect* raw)
        {
            Effect = new Effect(raw->effect);
            Stacks = (long)raw->stacks;
            TicksLeft = raw->ticks_left < 0 ? null : raw->ticks_left;
            TicksGone = (long)raw->ticks_gone;
            Source = new Unit(raw->source);
            IsInnate = raw->innate;
        }

        /// <summary>This is what it is an instance of.</summary>
        public Effect Effect { get; }
        /// <summary>This is at least 1.</summary>
        public long Stacks { get; }
        /// <summary>This is null if it is untimed.</summary>
        public long? TicksLeft { get; }
        /// <summary>This is since its time last began.</summary>
        public long TicksGone { get; }
        /// <summary>This is who applied it last.</summary>
        public Unit Source { get; }
        /// <summary>This says whether it came from its archetype's <c>has</c> line.</summary>
        public bool IsInnate { get; }
    }

    /// <summary>A cast is an ability that a unit is in the middle of, at one of its <c>wait</c> lines.</summary>
    public readonly struct Cast
    {
        internal unsafe Cast(LedgerCast* raw)
        {
            Ability = new Ability(raw->ability);
            TicksLeft = raw->ticks_left < 0 ? null : raw->ticks_left;
            TicksGone = (long)raw->ticks_gone;
        }

        /// <summary>This is what it is a use of.</summary>
        public Ability Ability { get; }
        /// <summary>This is until the <c>wait</c> ends, or null if it has no time.</summary>
        public long? TicksLeft { get; }
        /// <summary>This is since the <c>wait</c> began, less any pause.</summary>
        public long TicksGone { get; }
    }

    /// <summary>A cooldown is the state of an ability's charges.</summary>
    public readonly struct Cooldown
    {
        internal unsafe Cooldown(LedgerCooldown* raw)
        {
            Charges = raw->charges;
            MaxCharges = raw->max_charges;
            TicksLeft = (long)raw->ticks_left;
            TicksGone = (long)raw->ticks_gone;
        }

        /// <summary>This counts those in hand.</summary>
        public long Charges { get; }
        /// <summary>This counts them when full.</summary>
        public long MaxCharges { get; }
        /// <summary>This is until the next returns, or 0 when full.</summary>
        public long TicksLeft { get; }
        /// <summary>This is since that one began to return.</summary>
        public long TicksGone { get; }
    }

    /// <summary>A motion is a <c>move</c> that is under way.</summary>
    public readonly struct Motion
    {
        internal unsafe Motion(LedgerMotion* raw)
        {
            From = new Point(raw->from);
            To = new Point(raw->to);
            Height = raw->height;
            TicksLeft = (long)raw->ticks_left;
            TicksGone = (long)raw->ticks_gone;
        }

        /// <summary>This is where it began.</summary>
        public Point From { get; }
        /// <summary>This is where it ends.</summary>
        public Point To { get; }
        /// <summary>This is the top of its arc.</summary>
        public double Height { get; }
        /// <summary>This counts the steps still to make.</summary>
        public long TicksLeft { get; }
        /// <summary>This counts the steps made.</summary>
        public long TicksGone { get; }
    }

    /// <summary>A denial is why an ability cannot be used now.</summary>
    public readonly struct Denial
    {
        internal unsafe Denial(LedgerDenial* raw)
        {
            Reason = (Outcome)raw->reason;
            BlockedBy = new Effect(raw->blocked_by);
            Text = Utf8.Intern(raw->text);
        }

        /// <summary>This is the first reason that applies.</summary>
        public Outcome Reason { get; }
        /// <summary>This is the effect that blocks it, if one does.</summary>
        public Effect BlockedBy { get; }
        /// <summary>This is the text after a <c>requires</c> line's <c>else</c>, or empty.</summary>
        public string Text { get; }
    }

    /// <summary>This is what an ability would take of one unit now, after that unit's modifiers.</summary>
    public readonly struct AbilityInfo
    {
        internal unsafe AbilityInfo(LedgerAbilityInfo* raw)
        {
            IsAffordable = raw->affordable;
            CooldownTicks = raw->cooldown_ticks;
            Range = raw->range;
            Targeting = (Targeting)raw->targeting;
            TargetCount = raw->target_count;
            TakesFewer = raw->up_to;
            Side = (Side)raw->side;
            TargetsDead = raw->dead;
        }

        /// <summary>This says whether the unit's pools hold enough for the costs.</summary>
        public bool IsAffordable { get; }
        /// <summary>This is how long a charge that was spent now would take to return.</summary>
        public double CooldownTicks { get; }
        /// <summary>This is how far off its target may be, or infinity.</summary>
        public double Range { get; }
        /// <summary>This is what it is aimed at.</summary>
        public Targeting Targeting { get; }
        /// <summary>This is how many units it takes.</summary>
        public long TargetCount { get; }
        /// <summary>This says whether fewer will do.</summary>
        public bool TakesFewer { get; }
        /// <summary>This is whom they must be among.</summary>
        public Side Side { get; }
        /// <summary>This says whether they must be dead.</summary>
        public bool TargetsDead { get; }
    }

    /// <summary>This is a stat's value, with its base and its limits.</summary>
    public readonly struct StatParts
    {
        internal unsafe StatParts(LedgerStatParts* raw)
        {
            Value = raw->value;
            Base = raw->@base;
            Min = raw->min;
            Max = raw->max;
        }

        /// <summary>This is after every modifier.</summary>
        public double Value { get; }
        /// <summary>This is before any.</summary>
        public double Base { get; }
        /// <summary>This is the stat's <c>min</c>, or minus infinity.</summary>
        public double Min { get; }
        /// <summary>This is its <c>max</c>, or infinity.</summary>
        public double Max { get; }
    }

    /// <summary>A modifier is one line of one instance that changes a stat.</summary>
    public readonly struct Modifier
    {
        internal unsafe Modifier(LedgerModifier* raw)
        {
            Effect = new Effect(raw->effect);
            Kind = (ModifierKind)raw->kind;
            Value = raw->value;
            Counts = raw->counts;
        }

        /// <summary>This is the effect that it is a line of.</summary>
        public Effect Effect { get; }
        /// <summary>This says what it does with its value.</summary>
        public ModifierKind Kind { get; }
        /// <summary>This is negative for <c>-</c> and <c>reduced</c>. An <c>increased 20%</c> is 0.2.</summary>
        public double Value { get; }
        /// <summary>This is false if its <c>when</c> does not hold, or another has taken its place.</summary>
        public bool Counts { get; }
    }

    /// <summary>A description is a <c>says</c> line with its values worked out.</summary>
    public sealed class Description
    {
        internal unsafe Description(LedgerDescription* raw)
        {
            Text = Utf8.Read(raw->text);
            Template = Utf8.Read(raw->text_template);
            Values = NamedValue.ReadAll(raw->values, raw->value_count);
        }

        /// <summary>This is the whole of it.</summary>
        public string Text { get; }
        /// <summary>This is the same with each value's place in braces, as a key for a translation.</summary>
        public string Template { get; }
        /// <summary>These are the values, each named by how the text shows it.</summary>
        public IReadOnlyList<NamedValue> Values { get; }
    }

    /// <summary>This is one row of a table.</summary>
    public sealed class Row
    {
        internal unsafe Row(LedgerRow* raw)
        {
            Name = Utf8.Read(raw->name);
            Key = Utf8.Read(raw->key);
            Cells = NamedValue.ReadAll(raw->cells, raw->cell_count);
        }

        /// <summary>This is its name in the rules, such as <c>IceFang</c>.</summary>
        public string Name { get; }
        /// <summary>This is its key as it was typed, such as <c>Ice Fang</c>.</summary>
        public string Key { get; }
        /// <summary>These are named by their columns.</summary>
        public IReadOnlyList<NamedValue> Cells { get; }
    }

    /// <summary>A loss is one thing that a load dropped or changed.</summary>
    public sealed class Loss
    {
        internal unsafe Loss(LedgerLoss* raw)
        {
            Reason = (LossReason)raw->reason;
            Kind = Utf8.Read(raw->kind);
            Name = Utf8.Read(raw->name);
            Count = (long)raw->count;
            Message = Utf8.Read(raw->message);
        }

        /// <summary>This is why it could not be kept.</summary>
        public LossReason Reason { get; }
        /// <summary>This is the word for what it is, such as <c>effect</c>.</summary>
        public string Kind { get; }
        /// <summary>This is its name in the save.</summary>
        public string Name { get; }
        /// <summary>This counts the units, instances, stacks or charges that it touched.</summary>
        public long Count { get; }
        /// <summary>This says all of that for people.</summary>
        public string Message { get; }
    }
}
