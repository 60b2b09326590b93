// This is a game's loop in C: input, a tick, and then events. It takes the path of duel.ledger.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ledger.h"

// Ends the program if a call has failed.
static void check(LedgerStatus status) {
    if (status != LEDGER_STATUS_OK) {
        fprintf(stderr, "%s\n", ledger_last_error());
        exit(1);
    }
}

static LedgerName find(LedgerCatalog catalog, LedgerKind kind, const char *text) {
    LedgerName name;
    check(ledger_catalog_find(catalog, kind, text, &name));
    return name;
}

// Makes a unit on a team of its own.
static LedgerUnit enter(LedgerCatalog catalog, LedgerWorld world, const char *archetype, LedgerPoint at) {
    LedgerSetting team = {find(catalog, LEDGER_KIND_LINK, "team"), {.value_type = LEDGER_VALUE_TYPE_UNIT}};
    check(ledger_make(world, &(LedgerNewUnit){.archetype = find(catalog, LEDGER_KIND_ARCHETYPE, "Team")}, &team.value.unit));

    LedgerNewUnit fighter = {.archetype = find(catalog, LEDGER_KIND_ARCHETYPE, archetype), .position = at};
    fighter.settings = &team;
    fighter.setting_count = 1;
    LedgerUnit unit;
    check(ledger_make(world, &fighter, &unit));
    return unit;
}

int main(int count, char **arguments) {
    LedgerCatalog catalog;
    LedgerWorld world;
    check(ledger_catalog_open(count > 1 ? arguments[1] : "duel.ledger", &catalog, NULL));
    check(ledger_world_new(catalog, 7, &world));
    LedgerName fireball = find(catalog, LEDGER_KIND_ABILITY, "Fireball");
    LedgerName dodge = find(catalog, LEDGER_KIND_ABILITY, "Dodge");
    LedgerUnit mage = enter(catalog, world, "Mage", (LedgerPoint){0, 0, 0});
    LedgerUnit wolf = enter(catalog, world, "Wolf", (LedgerPoint){9, 4.5, 0});

    for (bool over = false; !over;) {
        LedgerAim at_wolf = {.units = &wolf, .unit_count = 1};
        LedgerDenial denial;
        LedgerPoint place;
        check(ledger_why_not(world, mage, fireball, &at_wolf, &denial));
        check(ledger_position(world, wolf, &place));
        if (denial.reason == LEDGER_OUTCOME_DONE) {
            check(ledger_act(world, mage, fireball, &at_wolf, NULL));
        } else if (place.x < 2) {
            check(ledger_act(world, mage, dodge, NULL, NULL));
        }
        check(ledger_advance(world, 1));

        const LedgerEvent *events;
        size_t event_count;
        check(ledger_drain_events(world, &events, &event_count));
        for (size_t index = 0; index < event_count; index++) {
            const LedgerEvent *event = &events[index];
            const char *who = event->unit == mage ? "mage" : "wolf";
            if (event->event_type == LEDGER_EVENT_TYPE_CUE) {
                printf("%s: play the sound %s\n", who, event->text);
            } else if (event->event_type == LEDGER_EVENT_TYPE_DAMAGED) {
                printf("%s: show -%g\n", who, event->applied);
            } else if (event->event_type == LEDGER_EVENT_TYPE_DIED) {
                printf("%s: fall over\n", who);
                over = true;
            }
        }
    }

    uint64_t ticks, checksum;
    double health;
    check(ledger_now(world, &ticks));
    check(ledger_checksum(world, &checksum));
    check(ledger_pool(world, mage, find(catalog, LEDGER_KIND_POOL, "Health"), &health));
    printf("after %" PRIu64 " ticks the mage has %g health; checksum %016" PRIx64 "\n", ticks, health, checksum);
    check(ledger_world_free(world));
    check(ledger_catalog_free(catalog));
    return 0;
}
