"""A map as a scene: the table before any model is placed."""

from wargym.envs.cqb.files.maps.checks import Walks, walk_to
from wargym.envs.cqb.files.maps.map import Map
from wargym.envs.ground.drawing import terrain_shapes
from wargym.envs.render.scene import INK, SEAT_COLOURS, Disc, Label, Polygon, Row, Scene, Shape, rectangle

_CRATE_COLOUR = "#e0a526"
_CRATE_REACH = 0.6  # from its centre to its side
_ENTRANCE_RADIUS = 0.8


def map_scene(table: Map, walks: Walks) -> Scene:
    width, depth = table.file.size
    shapes: list[Shape] = terrain_shapes(walks.ground)
    for band in range(table.bands):
        for entrance in table.entrances_of(band):
            x, y = table.drawn_in(entrance, _ENTRANCE_RADIUS)
            shapes += [
                Disc(x, y, _ENTRANCE_RADIUS, SEAT_COLOURS[band]),
                Label(x, y, str(band + 1), "#ffffff"),
            ]
    panel = []
    for letter, (x, y) in table.lettered_crates():
        corners = rectangle(x - _CRATE_REACH, y - _CRATE_REACH, x + _CRATE_REACH, y + _CRATE_REACH)
        shapes += [Polygon(corners, _CRATE_COLOUR, INK), Label(x, y, letter)]
        nearest = min(walk_to(table, walks, band, (x, y)) for band in range(table.bands))
        panel.append(Row(_CRATE_COLOUR, f"Crate {letter}", f"{nearest:.0f} inches from an entrance"))
    title = f"{table.name}, {width:g} x {depth:g} inches"
    return Scene(width, depth, table.floor_colour, title, ground=shapes, panel=panel)
