//! Places the blocks and edges of a picture, with `layout-rs`. The page draws them.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use serde::Serialize;

use crate::camera::Link;

/// In pixels, for the page's font.
const CHARACTER_WIDTH: f64 = 7.3;
const GAP: f64 = 28.0;
const BOX_HEIGHT: f64 = 32.0;
/// The page cuts a name to this many characters, and `header latch exiting` needs most of them.
const NAME_LENGTHS: (usize, usize) = (17, 24);

/// Reducing crossings takes most of the time of a layout, and grows fastest with its edges.
const MOST_UNTANGLED: usize = 48;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Drawing {
    /// The left, top, width and height of each block.
    boxes: Vec<[i32; 4]>,
    curves: Vec<Curve>,
}

#[derive(Clone, Debug, Serialize)]
struct Curve {
    /// The start, then a control point, then a control point and an end for each piece.
    points: Vec<[i32; 2]>,
    is_back: bool,
    /// Whether the arrow's head is at the start.
    is_reversed: bool,
}

impl Drawing {
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a str>, links: &[Link]) -> Self {
        let mut graph = VisualGraph::new(Orientation::TopToBottom);
        graph.dag.set_validate(false);
        let nodes: Vec<_> = names.map(|name| graph.add_node(node(name))).collect();
        let (rings, links): (Vec<Link>, Vec<Link>) = links.iter().partition(|it| it.from == it.to);
        for link in &links {
            let line_style =
                if link.is_back { LineStyleKind::Dashed } else { LineStyleKind::Normal };
            graph.add_edge(
                Arrow { line_style, ..Arrow::simple("") },
                nodes[link.from],
                nodes[link.to],
            );
        }
        let mut drawing = Self::default();
        if !nodes.is_empty() {
            let stays_tangled = links.len() > MOST_UNTANGLED;
            graph.do_it(false, stays_tangled, false, &mut drawing);
        }
        drawing.curves.extend(rings.iter().map(|link| ring(drawing.boxes[link.from])));
        drawing
    }
}

/// An edge from a block to itself, at its right side. The library would draw a kink there.
fn ring([left, top, width, height]: [i32; 4]) -> Curve {
    let (side, far, bottom) = (left + width, left + width + GAP as i32, top + height);
    let points = vec![[side, bottom - 7], [far, bottom + 5], [far, top - 5], [side, top + 7]];
    Curve { points, is_back: true, is_reversed: false }
}

fn node(name: &str) -> Element {
    let length = name.chars().count().clamp(NAME_LENGTHS.0, NAME_LENGTHS.1);
    let size = Point::new(CHARACTER_WIDTH * (length + 1) as f64, BOX_HEIGHT);
    let pos = Position::new(Point::zero(), size, Point::zero(), Point::splat(GAP));
    let (shape, look) = (ShapeKind::new_box(""), StyleAttr::simple());
    Element { pos, ..Element::create(shape, look, Orientation::TopToBottom, size) }
}

/// Keeps the geometry, and none of the looks.
impl RenderBackend for Drawing {
    fn draw_rect(
        &mut self,
        corner: Point,
        size: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
        self.boxes.push([corner.x, corner.y, size.x, size.y].map(|it| it as i32));
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        dashed: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let points = path.iter().flat_map(|it| [it.0, it.1]).map(|it| [it.x as i32, it.y as i32]);
        self.curves.push(Curve { points: points.collect(), is_back: dashed, is_reversed: heads.0 });
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
