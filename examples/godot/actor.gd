extends Node2D
## This draws any unit: a disc in its archetype's color, with a bar once it has been hurt.

const COLORS := {
	&"Player": Color("6fe3b0"),
	&"Runner": Color("f0705f"),
	&"Gunner": Color("c58cf5"),
	&"Bomber": Color("f5a742"),
	&"Bolt": Color("e2b8ff"),
}

@onready var unit: LedgerUnit = $Unit


func _ready() -> void:
	for changed: Signal in [unit.pool_changed, unit.cast_started, unit.cast_ended, unit.died]:
		changed.connect(queue_redraw.unbind(1))


func _draw() -> void:
	if unit.id == 0 or not unit.world.contains(unit.id):
		return
	var radius := maxf(unit.get_radius(), 0.2) * unit.world.pixels_per_unit
	var color: Color = COLORS.get(unit.archetype, Color("fff3c4"))
	draw_circle(Vector2.ZERO, radius, color.darkened(0.7) if unit.is_dead() else color, true, -1, true)
	if not unit.get_cast().is_empty():
		draw_arc(Vector2.ZERO, radius + 3, 0, TAU, 32, Color.WHITE, 1.5, true)
	var health := unit.get_pool(&"Health")
	var most := unit.get_pool_max(&"Health")
	if health > 0 and health < most:
		draw_rect(Rect2(-14, -radius - 9, 28, 4), Color.BLACK)
		draw_rect(Rect2(-14, -radius - 9, 28 * health / most, 4), color)
