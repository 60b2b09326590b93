extends CanvasLayer
## This shows the soldier's pools, abilities and score. Each tooltip is an ability's `says` line.

signal pressed(ability: StringName)

const POOLS := {"Health": Color("c9483f"), "Shield": Color("3a7fc4"), "Ammo": Color("9c7a22")}
const KEYS := {"Shoot": "Click or F", "Dash": "Space", "Throw": "G", "Reload": "R"}

@export var soldier: LedgerUnit
@export var spawner: LedgerUnit

var bars := {}
var buttons := {}
var notice := Label.new()
var notice_timer := Timer.new()
var score := Label.new()


func _ready() -> void:
	var column := VBoxContainer.new()
	column.position = Vector2(24, 24)
	column.custom_minimum_size.x = 230
	column.add_theme_constant_override(&"separation", 8)
	column.theme = Theme.new()
	column.theme.set_stylebox(&"panel", &"TooltipPanel", _new_box(Color("2b3450")))
	add_child(column)
	score.add_theme_font_size_override(&"font_size", 22)
	column.add_child(score)
	for pool: String in POOLS:
		column.add_child(_new_bar(pool))
	column.add_child(Label.new())
	for ability: String in KEYS:
		column.add_child(_new_button(ability))
	var help := Label.new()
	help.text = "\nW A S D: walk\nC: capture the last seconds\nEnter: start again"
	help.modulate.a = 0.7
	column.add_child(help)

	notice.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	notice.add_theme_font_size_override(&"font_size", 22)
	add_child(notice)
	notice.set_anchors_and_offsets_preset(Control.PRESET_TOP_WIDE, Control.PRESET_MODE_MINSIZE, 110)
	notice_timer.timeout.connect(notice.set_text.bind(""))
	add_child(notice_timer)
	soldier.pool_changed.connect(func(event: Dictionary) -> void: _show_pool(event.pool))
	soldier.died.connect(announce.bind("You fell. C captures why; Enter starts again.", 600.0).unbind(1))


func _process(_seconds: float) -> void:
	score.text = "Wave %d    Score %d" % [spawner.get_stat(&"Wave"), soldier.get_stat(&"Score")]
	for ability: String in buttons:
		var cooldown := soldier.get_cooldown(ability)
		var wait: float = cooldown.ticks_left / float(soldier.world.catalog.get_rate())
		var charges := "  ×%d" % cooldown.charges if cooldown.max_charges > 1 else ""
		buttons[ability].text = "%s%s  (%s)" % [ability, charges, "%.1f s" % wait if wait > 0.2 else KEYS[ability]]
		buttons[ability].disabled = cooldown.charges == 0 or not soldier.get_ability_info(ability).affordable
		buttons[ability].tooltip_text = soldier.says(ability).text


func announce(text: String, seconds := 2.5) -> void:
	notice.text = text
	notice_timer.start(seconds)


func _new_bar(pool: String) -> ProgressBar:
	var bar := ProgressBar.new()
	bar.add_theme_stylebox_override(&"fill", _new_box(POOLS[pool]))
	bar.add_theme_stylebox_override(&"background", _new_box(POOLS[pool].darkened(0.75)))
	bar.show_percentage = false
	bar.custom_minimum_size.y = 28
	var caption := Label.new()
	caption.position = Vector2(8, 2)
	bar.add_child(caption)
	bars[pool] = bar
	_show_pool(pool)
	return bar


func _new_box(color: Color) -> StyleBoxFlat:
	var box := StyleBoxFlat.new()
	box.bg_color = color
	box.set_corner_radius_all(3)
	box.set_content_margin_all(6)
	return box


func _new_button(ability: String) -> Button:
	var button := Button.new()
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(pressed.emit.bind(ability))
	buttons[ability] = button
	return button


func _show_pool(pool: String) -> void:
	var bar: ProgressBar = bars[pool]
	bar.max_value = soldier.get_pool_max(pool)
	bar.value = soldier.get_pool(pool)
	bar.get_child(0).text = "%s  %d / %d" % [pool, bar.value, bar.max_value]
