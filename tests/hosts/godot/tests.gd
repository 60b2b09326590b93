extends Node
## Each method whose name starts with "test_" is a test, on two mages of screen.ledger who stand 3 apart.

var world: LedgerWorld
var a: LedgerUnit
var b: LedgerUnit
var failures := 0


func _ready():
	var tests = get_method_list().map(func(it): return it.name).filter(func(it): return it.begins_with("test_"))
	var failed := 0
	for test in tests:
		open("res://screen.ledger")
		a = enter("Mage", Vector2(0, 0), {"team": world.make("Team")})
		b = enter("Mage", Vector2(96, 0), {"team": world.make("Team")})
		world.advance(0)
		failures = 0
		await call(test)
		if failures > 0:
			print("failed: ", test)
			failed += 1
		world.free()
	print("%d passed, %d failed" % [tests.size() - failed, failed])
	get_tree().quit()


func open(path):
	if is_instance_valid(world):
		world.free()
	world = LedgerWorld.new()
	world.catalog = load(path)
	world.ticks_with_physics = false
	world.capture_seconds = 10
	add_child(world)


func enter(archetype, at, settings = {}) -> LedgerUnit:
	var body = Node2D.new() if at is Vector2 else Node3D.new()
	var unit := LedgerUnit.new()
	unit.archetype = archetype
	unit.settings = settings
	body.position = at
	body.add_child(unit)
	world.add_child(body)
	return unit


func equal(expected, got):
	if str(expected) != str(got):
		print("expected %s\n but got %s" % [expected, got])
		failures += 1


func test_signals_tell_of_a_cast_from_its_start_to_a_death():
	var heard := {}
	for name in ["cast_started", "cast_ended", "activated", "cued", "pool_changed"]:
		a.connect(name, func(event): heard[name] = event)
	for name in ["damaged", "healed", "effect_changed", "effect_ended", "died", "revived"]:
		b.connect(name, func(event): heard[name] = event)
	equal("Done", a.act_at("Bolt", b))
	world.advance(15)
	equal([45, "Busy", 30.0], [a.get_cast().ticks_left, str(a.why_not("Bolt", b).reason), heard.pool_changed.value])
	world.advance(45)
	var hit = heard.damaged
	equal([60, &"Bolt", a.id, 30.0, 25.0, 5.0], [hit.tick, hit.ability, hit.source, hit.original, hit.applied, hit.parts[1].amount])
	equal(["Cast", 180, "bolt", 2.0], [hit.cause.type, heard.effect_changed.held.ticks_left, heard.cued.text, heard.cued.values["size"]])
	b.heal(1)
	b.deal(500, a.id)
	b.revive(5)
	world.advance(0)
	equal([11, a.id], [heard.size(), heard.died.source])


func test_a_handler_may_command_the_world_and_free_its_own_node():
	b.damaged.connect(func(_event): a.deal(7); b.get_parent().queue_free())
	b.deal(1)
	world.advance(0)
	var id := b.id
	await get_tree().process_frame
	await get_tree().process_frame
	world.advance(0)
	equal([93.0, false], [a.get_pool("Health"), world.contains(id)])


func test_a_tooltip_and_a_character_sheet_can_be_read():
	a.apply("Focus")
	var info := a.get_ability_info("Bolt")
	equal([10.0, true, 5.0, &"Enemies"], [info.costs.Mana, info.affordable, info.range, info.targeting.side])
	equal([30.0, 20.0, 2], [a.get_stat("Power"), a.get_stat_parts("Power").base, a.get_stat_parts("Power").modifiers.size()])
	equal(["Deals 30, every 2s.", "Deals {0}, every {1}."], [a.says("Bolt").text, a.says("Bolt").template])
	equal([b.id], a.select("Enemies", {"within": 4}))
	equal([100.0, 50.0, 0.0, 100.0, 50.0, 3.0], world.read_many([a.id, b.id], ["Health", "max Mana", "x"]))
	equal([["Health", "Mana"], "Ice Fang"], [world.catalog.get_names("pool"), world.catalog.get_rows("Items")[1].key])


func test_each_command_reaches_the_engine_as_its_capture_shows():
	var before := world.capture_play().split("\n").size()
	world.make_at("Mage", Vector2.ZERO, {"Bag": ["Sword"], "facing": 90})
	a.trigger("Bolt", b)
	a.recharge_tagged("Spell", 3)
	b.deal_parts([[1, "Fire"], [2, "Spell"]], a.id, ["Physical"])
	b.apply_with("Burning", {"heat": 2, "kind": "Spell"})
	b.extend("Burning", -5)
	b.remove_stacks("Burning", 1)
	b.remove_tagged("Fire")
	b.move_to(Vector2(32, 64), 30, 4)
	b.halt()
	a.face(Vector2(0, 32))
	b.set_facing(10)
	b.add_facing(5)
	a.add_pool("Mana", -1, b.id)
	a.add_base("Power", 2)
	a.set_field("Bag", ["Sword", "IceFang"])
	a.take_field("Bag", "Sword")
	a.add_field("Bag", "IceFang")
	world.run_action("Give", [a])
	a.raise_event("Found", {"by": b}, 1)
	a.cue("here", {"spot": Vector2(32, 64), "yes": true})
	world.reseed(4)
	world.rig_roll(0.25)
	a.apply("Frozen")
	var lines = Array(world.capture_play().split("\n")).slice(before - 1).map(func(line): return line.strip_edges())
	equal(FileAccess.get_file_as_string("res://commands.txt"), "\n".join(lines))


func test_a_world_is_rolled_back_saved_and_carried():
	var checksum := world.get_checksum()
	var snapshot := world.take_snapshot()
	var save := world.save()
	var late := enter("Mage", Vector2.ZERO)
	a.deal(10)
	world.restore(snapshot)
	world.advance(0)
	equal([checksum, 0, 100.0], [world.get_checksum(), late.id, a.get_pool("Health")])
	a.deal(10)
	equal([[], checksum], [world.load_save(save).losses, world.get_checksum()])
	a.deal(20)
	equal(80.0, world.get_pool(world.load_units(world.save_units([a.id])).units[a.id], "Health"))


func test_positions_stay_in_step_both_ways_in_2d_and_3d():
	for places in [[Vector2(32, 64), Vector2(64, 0), Vector2(0, 96)], [Vector3(1, 0, 2), Vector3(4, 3, 0), Vector3(0, 0, 8)]]:
		open("res://rules/game.ledger")
		world.dimensions = 0 if places[0] is Vector2 else 1
		var hero := enter("Hero", places[0])
		equal(places[0], hero.get_position())
		hero.get_parent().position = places[1]
		world.advance(1)
		equal(places[1], hero.get_position())
		hero.act_at("Leap", places[2])
		world.advance(10)
		equal(places[2], hero.get_parent().position)


func test_the_world_ticks_with_physics():
	world.ticks_with_physics = true
	await get_tree().physics_frame
	var start := world.get_now()
	for frame in 6:
		await get_tree().physics_frame
	equal(start + 6, world.get_now())


func test_includes_and_sheets_are_found_and_the_inspector_offers_the_archetypes():
	open("res://rules/game.ledger")
	equal(90.0, world.catalog.get_rows("Monsters")[1].cells.Life)
	var hero := enter("Hero", Vector2.ZERO)
	equal("Hero", hero.get_property_list().filter(func(it): return it.name == "archetype")[0].hint_string)


func test_a_link_may_name_a_node_that_is_not_ready_yet():
	open("res://rules/game.ledger")
	var party := Node.new()
	for name in ["Pet", "Master"]:
		var unit := LedgerUnit.new()
		unit.name = name
		unit.archetype = "Hero"
		party.add_child(unit)
	party.get_node("Pet").settings = {"owner": ^"../Master"}
	world.add_child(party)
	equal([1, 1], [party.get_node("Master").id, party.get_node("Pet").get_link("owner")])


func test_saving_a_file_reloads_the_rules():
	var write = func(path, text): FileAccess.open("user://" + path, FileAccess.WRITE).store_string(text)
	write.call("live.ledger", 'include "part.ledger"\narchetype Hero')
	write.call("part.ledger", "stat Power = 1")
	open("user://live.ledger")
	var hero := enter("Hero", Vector2.ZERO)
	write.call("part.ledger", "stat Power = on_purpose")
	world.reload()
	equal([1.0, true], [hero.get_stat("Power"), world.catalog.get_errors()[0].begins_with("user://part.ledger:1:14")])
	write.call("part.ledger", "stat Other\nstat Power = 2")
	if OS.has_feature("editor"):
		await world.reloaded
		# A node cannot be freed while it emits a signal.
		await get_tree().process_frame
	else:
		world.reload()
	equal(2.0, hero.get_stat("Power"))


func test_what_makes_no_sense_gives_an_empty_value():
	equal([0.0, &"", 0], [a.get_pool("on_purpose"), a.act_at("Bolt", "on_purpose"), world.make("on_purpose")])
