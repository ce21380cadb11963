//! The benchmark ratios as one SVG bar chart.

use std::fmt::Write;

use orienteer_benches::measure::{Row, Target};

const WIDTH: f64 = 1040.0;
const ROW_HEIGHT: f64 = 22.0;
const TOP: f64 = 58.0;
/// Where a ratio of 1 stands, and how far away a ratio of 10.
const EVEN: f64 = 660.0;
const DECADE: f64 = 90.0;

/// Draws each comparison with a peer as a bar on a log scale, and its target as a tick.
pub(crate) fn draw(rows: &[Row], worded: fn(&Row) -> String) -> String {
    let rows: Vec<_> = rows.iter().filter(|row| !row.is_part()).collect();
    let height = TOP + ROW_HEIGHT * rows.len() as f64 + 10.0;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="22" font-size="14" font-weight="bold">Their cost over ours: right of 1× we are ahead. The black tick is the target.</text>
"##
    );
    for ratio in [0.1, 1.0, 10.0, 100.0, 1000.0] {
        let x = position(ratio);
        _ = writeln!(
            svg,
            r##"<path d="M{x:.0} {TOP}V{height}" stroke="#ccc"/><text x="{x:.0}" y="50" text-anchor="middle">{ratio}×</text>"##
        );
    }
    for (row, index) in rows.iter().zip(0..) {
        let y = TOP + ROW_HEIGHT * f64::from(index);
        let end = position(row.theirs / row.ours);
        let goal = position(match row.target {
            Target::TimesFaster(bound) => bound,
            Target::AtMost(bound) => bound.recip(),
        });
        let colour = if row.headroom() >= 1.0 { "#2b7bba" } else { "#d9731a" };
        let label = format!("{} ({})", row.work, row.peer)
            .replace(" (geometric mean)", "")
            .replace('`', "")
            .replace('&', "&amp;")
            .replace('<', "&lt;");
        _ = writeln!(
            svg,
            r##"<text x="560" y="{text}" text-anchor="end">{label}</text><rect x="{left:.0}" y="{bar}" width="{width:.0}" height="14" fill="{colour}"/><path d="M{goal:.0} {y}v20" stroke="#000" stroke-width="2"/><text x="{note:.0}" y="{text}">{ratio}</text>"##,
            text = y + 14.0,
            bar = y + 3.0,
            left = end.min(EVEN),
            width = (end - EVEN).abs(),
            note = end.max(EVEN).max(goal) + 6.0,
            ratio = worded(row),
        );
    }
    svg + "</svg>\n"
}

fn position(ratio: f64) -> f64 {
    EVEN + DECADE * ratio.log10().clamp(-1.0, 3.2)
}
