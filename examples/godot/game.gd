extends Node2D
## This turns keys into commands, and events into things to see. The fighting is all in rules/.

const ARENA_RADIUS := 14.6
const PRESSES := {KEY_SPACE: &"Dash", KEY_G: &"Throw", KEY_R: &"Reload"}

## A capture's link opens in the playground at this address.
@export var playground := "http://127.0.0.1:8137/"

var last_capture := ""

@onready var world: LedgerWorld = $World
@onready var soldier: LedgerUnit = $World/Soldier/Unit
@onready var body: Node2D = $World/Soldier


func _ready() -> void:
	world.happened.connect(_show)
	world.reloaded.connect(func(_losses: Array) -> void: $Hud.announce("The rules were reloaded."))
	$Hud.pressed.connect(_use)


func _physics_process(_seconds: float) -> void:
	if soldier.is_dead():
		return
	var heading := _heading()
	if heading != Vector2.ZERO:
		soldier.act_at(&"Walk", body.position + heading * world.pixels_per_unit)
	if Input.is_physical_key_pressed(KEY_F) or Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_use(&"Shoot" if soldier.get_pool(&"Ammo") > 0 else &"Reload")
	# Moving the node is enough: its unit follows.
	var reach := (ARENA_RADIUS - 0.6) * world.pixels_per_unit
	if body.position.length() > reach + 0.1:
		body.position = body.position.limit_length(reach)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var key: Key = event.physical_keycode
	if key in PRESSES:
		_use(PRESSES[key])
	elif key == KEY_C:
		last_capture = world.capture_link(playground)
		DisplayServer.clipboard_set(last_capture)
		$Hud.announce("A link to the last %d seconds is on the clipboard." % world.capture_seconds)
	elif key == KEY_ENTER:
		get_tree().reload_current_scene()


func _draw() -> void:
	var radius := ARENA_RADIUS * world.pixels_per_unit
	draw_circle(Vector2.ZERO, radius, Color("1a2030"))
	draw_arc(Vector2.ZERO, radius, 0, TAU, 128, Color("3b4666"), 2, true)


func _heading() -> Vector2:
	var held := func(key: Key) -> float: return float(Input.is_physical_key_pressed(key))
	return Vector2(held.call(KEY_D) - held.call(KEY_A), held.call(KEY_S) - held.call(KEY_W))


func _use(ability: StringName) -> void:
	if ability == &"Reload":
		soldier.act(ability)
	elif ability == &"Dash" and _heading() != Vector2.ZERO:
		soldier.act_at(ability, body.position + _heading())
	else:
		soldier.act_at(ability, get_global_mouse_position())


func _show(event: Dictionary) -> void:
	if event.type == &"Damaged" and world.contains(event.unit):
		var color := Color("ff8585") if event.unit == soldier.id else Color("ffe08a")
		if event.applied == 0:
			color = Color("7cc7ff")
		_float("%d" % (event.applied + event.absorbed), world.get_position(event.unit), color)
	elif event.type == &"Cue" and event.text == "Wave":
		$Hud.announce("Wave %d" % event.values.number)
	elif event.type == &"Cue":
		_float(event.text, event.position, Color.WHITE)


## Shows a few words that rise from a place and fade.
func _float(text: String, at: Vector2, color: Color) -> void:
	var label := Label.new()
	label.text = text
	label.modulate = color
	label.add_theme_constant_override(&"outline_size", 5)
	label.add_theme_font_size_override(&"font_size", 18)
	$Numbers.add_child(label)
	label.position = at + Vector2(randf_range(-8, 8) - label.size.x / 2, -44)
	var tween := label.create_tween().set_parallel()
	tween.tween_property(label, ^"position:y", label.position.y - 30, 0.8)
	tween.tween_property(label, ^"modulate:a", 0.0, 0.3).set_delay(0.5)
	tween.chain().tween_callback(label.queue_free)
