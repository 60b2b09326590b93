extends SceneTree
## This times the frame of src/bin/frame.rs from GDScript.

const UNITS := 200
const FRAMES := 6000
const BATCH := 200


func _process(_seconds: float) -> bool:
	var world := LedgerWorld.new()
	world.catalog = load("res://arpg.ledger")
	world.seed = 1
	world.pixels_per_unit = 1
	world.ticks_with_physics = false
	world.happened.connect(func(_event: Dictionary) -> void: pass)
	root.add_child(world)
	var teams := [world.make(&"Team"), world.make(&"Team")]
	var units := PackedInt64Array()
	for index: int in UNITS:
		var settings := {"team": teams[index % 2], "Vitality": 10_000}
		units.append(world.make_at([&"Warrior", &"Skeleton"][index % 2], Vector2.ZERO, settings))
	var readings := PackedStringArray(["Health", "Mana", "MaxHealth", "Armour", "MoveSpeed"])
	var places := PackedVector2Array()
	places.resize(UNITS)
	var start := Time.get_ticks_usec()
	var best := INF
	for frame: int in range(1, FRAMES + 1):
		for index: int in UNITS:
			places[index] = Vector2(1.5 * (index % 20) + (frame + index) % 16 / 64.0, 1.5 * floori(index / 20.0))
		world.place_many(units, places)
		world.advance(1)
		world.read_many(units, readings)
		if frame % BATCH == 0:
			best = minf(best, Time.get_ticks_usec() - start)
			start = Time.get_ticks_usec()
	print(best / BATCH, " ", world.get_checksum())
	return true
