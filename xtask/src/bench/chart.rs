//! The README's chart: Gyre's share of `opt-22`'s times, as two panels of bars in SVG.

use std::fmt::Write;

/// The width of the column of names, and of each panel.
const NAMES: f64 = 130.0;
const PANEL: f64 = 320.0;
/// The length of a bar that equals `opt`'s time.
const UNIT: f64 = 230.0;
/// Where the first row starts, and the height of each.
const TOP: usize = 52;
const ROW: usize = 24;

const GAIN: &str = "#2a7ab8";
const LOSS: &str = "#d1771c";

/// One row. Each time is Gyre's over `opt`'s.
pub(super) struct Bars {
    pub(super) name: String,
    pub(super) run_time: f64,
    pub(super) optimizer_time: f64,
}

pub(super) fn draw(rows: &[Bars]) -> String {
    let (width, height) = (NAMES + 2.0 * PANEL, TOP + ROW * rows.len() + 12);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         font-family='sans-serif' font-size='13' fill='#222'>\n\
         <title>Gyre's times as shares of opt-22's at the same level</title>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n"
    );
    for (row, Bars { name, .. }) in rows.iter().enumerate() {
        let (x, y) = (NAMES - 10.0, TOP + ROW * row + 15);
        _ = writeln!(svg, "<text x='{x}' y='{y}' text-anchor='end'>{name}</text>");
    }
    panel(&mut svg, NAMES, "Run time of the program", rows.iter().map(|it| it.run_time));
    panel(&mut svg, NAMES + PANEL, "Time to optimize it", rows.iter().map(|it| it.optimizer_time));
    svg + "</svg>\n"
}

fn panel(svg: &mut String, left: f64, title: &str, shares: impl ExactSizeIterator<Item = f64>) {
    let (peer, top, bottom) = (left + UNIT, TOP - 4, TOP + ROW * shares.len());
    _ = writeln!(
        svg,
        "<text x='{left}' y='20' font-weight='bold'>{title}</text>\n\
         <text x='{peer}' y='{}' text-anchor='middle' fill='#666'>opt-22 = 1</text>\n\
         <path d='M{peer} {top}V{bottom}' stroke='#666' stroke-dasharray='4 3'/>",
        top - 6
    );
    for (row, share) in shares.enumerate() {
        let (y, length) = (TOP + ROW * row, (UNIT * share).min(PANEL - 40.0).round());
        let colour = if share > 1.0 { LOSS } else { GAIN };
        // A figure just short of the line would be struck through by it.
        let label = left + 6.0 + if length > UNIT - 40.0 { length.max(UNIT) } else { length };
        _ = writeln!(
            svg,
            "<rect x='{left}' y='{}' width='{length}' height='16' fill='{colour}'/>\
             <text x='{label}' y='{}'>{share:.2}</text>",
            y + 2,
            y + 15
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_is_as_long_as_its_share_and_a_loss_has_its_own_colour() {
        let svg = draw(&[Bars { name: "lua".into(), run_time: 1.1, optimizer_time: 0.1 }]);
        assert!(svg.contains(&format!("width='253' height='16' fill='{LOSS}'")), "{svg}");
        assert!(svg.contains(&format!("width='23' height='16' fill='{GAIN}'")), "{svg}");
    }
}
