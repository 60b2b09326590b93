extends Node
## This plays the example game by its keys, as an autoload, and checks what its screen shows.

var passed := 0
var failed := 0


func _ready():
	await frames(2)
	var game = get_tree().current_scene
	var hud = game.get_node("Hud")
	check("full bars", ["Health", "Shield", "Ammo"].map(func(it): return hud.bars[it].value) == [100.0, 30.0, 20.0])
	check("a tooltip", hud.buttons.Reload.tooltip_text == "Fill the magazine to 20 rounds.")

	await hold(KEY_D, 30)
	check("walking", game.get_node("World/Soldier").position.x > 48)
	await hold(KEY_F, 30)
	check("shooting", hud.bars.Ammo.value < 20 and hud.bars.Ammo.value == game.soldier.get_pool("Ammo"))

	while game.soldier.get_pool("Health") == 100:
		await frames(1)
	var shown = game.world.get_children().map(func(it): return it.unit.archetype)
	check("the monsters' scenes", shown.count(&"Runner") == 2 and shown.count(&"Gunner") == 1)
	check("the bars of a hurt soldier", hud.bars.Shield.value == 0 and hud.bars.Health.value == 85)
	check("an overhead number", game.get_node("Numbers").get_children().any(func(it): return it.text == "15"))

	await hold(KEY_C, 1)
	check("the capture key", game.last_capture.contains("/#v1."))
	await game.soldier.died
	await frames(1)
	check("the end", hud.notice.text.contains("again"))
	print("%d passed, %d failed" % [passed, failed])
	get_tree().quit()


func check(what, holds):
	if holds:
		passed += 1
	else:
		print("failed: ", what)
		failed += 1


func frames(count):
	for frame in count:
		await get_tree().physics_frame


func hold(key, count):
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = pressed
		Input.parse_input_event(event)
		await frames(count if pressed else 2)
