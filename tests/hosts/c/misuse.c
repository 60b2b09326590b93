// This gives the C library what a careless caller would, and checks how long its results last. It takes the path of
// screen.ledger. The JavaScript and .NET tests cover the results of each call.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "ledger.h"

static int passed, failed;

#define EXPECT(condition) ((condition) ? passed++ : (failed++, printf("line %d: %s\n", __LINE__, #condition)))
#define GIVES(status, call) EXPECT((call) == LEDGER_STATUS_##status)

static LedgerName find(LedgerCatalog catalog, LedgerKind kind, const char *text) {
    LedgerName name = 0;
    ledger_catalog_find(catalog, kind, text, &name);
    return name;
}

static LedgerUnit make_mage(LedgerCatalog catalog, LedgerWorld world) {
    LedgerUnit unit = 0;
    ledger_make(world, &(LedgerNewUnit){.archetype = find(catalog, LEDGER_KIND_ARCHETYPE, "Mage")}, &unit);
    return unit;
}

static void wrong_handles(const char *path, LedgerCatalog catalog) {
    LedgerCatalog other;
    LedgerWorld world, stale;
    LedgerSnapshot snapshot;
    ledger_catalog_open(path, &other, NULL);
    ledger_world_new(other, 1, &stale);
    ledger_snapshot(stale, &snapshot);
    GIVES(OK, ledger_world_free(stale));
    // This takes the place of the one that was freed.
    ledger_world_new(catalog, 1, &world);
    LedgerUnit mage = make_mage(catalog, world);
    LedgerName health = find(catalog, LEDGER_KIND_POOL, "Health");

    uint64_t wrong[] = {0, stale, catalog, snapshot, health, UINT64_MAX, (uint64_t)(uintptr_t)&world};
    for (size_t index = 0; index < sizeof wrong / sizeof *wrong; index++) {
        GIVES(BAD_HANDLE, ledger_advance(wrong[index], 1));
        GIVES(BAD_HANDLE, ledger_drain_events(wrong[index], NULL, NULL));
        GIVES(BAD_HANDLE, ledger_world_free(wrong[index]));
    }
    GIVES(BAD_HANDLE, ledger_world_new(world, 1, &stale));
    GIVES(BAD_HANDLE, ledger_restore(world, world));
    GIVES(BAD_HANDLE, ledger_stat(world, mage, health, NULL));
    GIVES(BAD_HANDLE, ledger_pool(world, mage, health + 99, NULL));
    GIVES(OTHER_CATALOG, ledger_restore(world, snapshot));
    LedgerName foreign = find(other, LEDGER_KIND_POOL, "Health");
    GIVES(OTHER_CATALOG, ledger_pool(world, mage, foreign, NULL));
    GIVES(NO_SUCH_UNIT, ledger_pool(world, 0, health, NULL));
    GIVES(NO_SUCH_UNIT, ledger_pool(world, 99, health, NULL));
    EXPECT(strstr(ledger_last_error(), "unit 99") != NULL);

    ledger_snapshot_free(snapshot);
    ledger_catalog_free(other);
    GIVES(BAD_HANDLE, ledger_catalog_free(other));
    GIVES(BAD_HANDLE, ledger_name_text(foreign, NULL));
    ledger_world_free(world);
}

static void wrong_arguments(LedgerCatalog catalog) {
    LedgerWorld world;
    ledger_world_new(catalog, 1, &world);
    LedgerUnit mage = make_mage(catalog, world);
    LedgerName bag = find(catalog, LEDGER_KIND_FIELD, "Bag");
    uint64_t before, after;
    ledger_checksum(world, &before);

    GIVES(BAD_ARGUMENT, ledger_make(world, NULL, NULL));
    GIVES(BAD_ARGUMENT, ledger_deal(world, mage, 1, 0, NULL, 2, NULL));
    GIVES(BAD_ARGUMENT, ledger_deal(world, mage, 1, 0, &bag, SIZE_MAX, NULL));
    GIVES(BAD_ARGUMENT, ledger_cue(world, mage, NULL, NULL, 0, NULL));
    GIVES(BAD_ARGUMENT, ledger_cue(world, mage, "\xff", NULL, 0, NULL));
    GIVES(BAD_ARGUMENT, ledger_catalog_names(catalog, 99, NULL, NULL));
    GIVES(BAD_ARGUMENT, ledger_set_field(world, mage, bag, &(LedgerValue){.value_type = 99}, NULL));
    GIVES(BAD_ARGUMENT, ledger_read_many(world, &mage, 1, &(LedgerReading){.kind = LEDGER_READING_KIND_X}, 1, NULL));
    LedgerValue circle = {.value_type = LEDGER_VALUE_TYPE_LIST, .members = &circle, .member_count = 1};
    GIVES(WRONG_TYPE, ledger_set_field(world, mage, bag, &circle, NULL));
    GIVES(BAD_NUMBER, ledger_deal(world, mage, NAN, 0, NULL, 0, NULL));
    GIVES(END_OF_TIME, ledger_advance(world, UINT64_MAX));
    GIVES(NOT_A_SAVE, ledger_load_units(world, (const uint8_t *)"no save at all, but long enough", 31, NULL));

    ledger_checksum(world, &after);
    EXPECT(before == after);
    ledger_world_free(world);
}

static void errors_in_rules(void) {
    LedgerCatalog catalog = 0;
    LedgerCompileReport report;
    GIVES(BAD_RULES, ledger_catalog_compile("pool Health max 1\ndamage Helth", &catalog, &report));
    EXPECT(catalog == 0 && report.diagnostic_count == 1 && report.diagnostics[0].location.line == 2);
    LedgerFile root = {"a.ledger", (const uint8_t *)"include \"b.ledger\"", 18, NULL};
    GIVES(NEEDS_FILES, ledger_catalog_compile_files("a.ledger", &root, 1, &catalog, &report));
    EXPECT(report.wanted_count == 1 && strcmp(report.wanted[0], "b.ledger") == 0);
}

// Valgrind sees a read here of anything that has been freed too soon.
static void events_outlast_other_calls(const char *path, LedgerCatalog catalog) {
    LedgerCatalog first;
    LedgerWorld world;
    ledger_catalog_open(path, &first, NULL);
    ledger_world_new(first, 1, &world);
    LedgerUnit mage = make_mage(first, world);
    ledger_cue(world, mage, "hello", NULL, 0, NULL);
    ledger_catalog_free(first);
    GIVES(OK, ledger_reload(world, catalog, NULL));

    const LedgerEvent *events;
    size_t count, cues = 0;
    const char *archetype = "";
    ledger_drain_events(world, &events, &count);
    for (size_t index = 0; index < count; index++) {
        ledger_deal(world, mage, 1, 0, NULL, 0, NULL);
        ledger_capture_play(world, NULL);
        cues += events[index].event_type == LEDGER_EVENT_TYPE_CUE && strcmp(events[index].text, "hello") == 0;
    }
    GIVES(OK, ledger_name_text(events[0].name, &archetype));
    EXPECT(cues == 1 && strcmp(archetype, "Mage") == 0);
    ledger_world_free(world);
}

static void *advance_often(void *world) {
    for (int turn = 0; turn < 1000; turn++) ledger_advance(*(LedgerWorld *)world, 1);
    return NULL;
}

static void threads_take_turns(LedgerCatalog catalog) {
    LedgerWorld world;
    pthread_t threads[4];
    uint64_t now = 0;
    ledger_world_new(catalog, 1, &world);
    for (int index = 0; index < 4; index++) pthread_create(&threads[index], NULL, advance_often, &world);
    for (int index = 0; index < 4; index++) pthread_join(threads[index], NULL);
    ledger_now(world, &now);
    EXPECT(now == 4000);
    ledger_world_free(world);
}

int main(int count, char **arguments) {
    LedgerCatalog catalog = 0;
    GIVES(OK, ledger_catalog_open(arguments[count - 1], &catalog, NULL));
    wrong_handles(arguments[count - 1], catalog);
    wrong_arguments(catalog);
    errors_in_rules();
    events_outlast_other_calls(arguments[count - 1], catalog);
    threads_take_turns(catalog);
    ledger_catalog_free(catalog);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
