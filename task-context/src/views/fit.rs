//! Lines under a hard token cap.

use plaintext::{TokenCounter, one_line, printable};

/// The tokens up to which a line is cut only under a very small cap.
const ORDINARY_LINE: usize = 60;

#[derive(Clone, Copy)]
pub(super) enum Keep {
    First,
    Last,
}

/// A printable entry. Any further lines are indented, so that none can pass for an entry.
pub(super) fn indented(entry: &str) -> String {
    let entry = printable(entry);
    let mut lines = entry.split(['\n', '\u{2028}', '\u{2029}']).map(str::trim_end);
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| text + if line.is_empty() { "\n" } else { "\n    " } + line)
}

/// As many of `lines` as fit in `max` tokens with a footer for the rest, and the number left out.
///
/// When they do not all fit, a long line is cut so that it cannot crowd out the others.
pub(super) fn lines(
    lines: &[String],
    keep: Keep,
    max: usize,
    counter: &TokenCounter,
    footer: impl Fn(usize) -> String,
) -> (String, usize) {
    let end = |count: usize| match keep {
        Keep::First => 0..count,
        Keep::Last => lines.len() - count..lines.len(),
    };
    // Even an empty line costs something, so no more than this many can fit.
    let most = lines.len().min(max);
    let whole: Vec<_> = lines[end(most)].iter().map(|line| indented(line)).collect();
    let text = whole.join("\n");
    if most == lines.len() && counter.fits(&text, max) {
        return (text, 0);
    }

    let share = (max / 2).min(ORDINARY_LINE).max(max / 3);
    let shorten = |line: &str| match counter.cut(line, share) {
        start if start.len() == line.len() => start.to_owned(),
        start => format!("{}…", start.trim_end()),
    };
    let short: Vec<_> = whole.iter().map(|line| shorten(line)).collect();
    let with = |count: usize| {
        let kept = match keep {
            Keep::First => &short[..count],
            Keep::Last => &short[most - count..],
        };
        let footer = (count < lines.len()).then(|| footer(lines.len() - count));
        kept.iter().cloned().chain(footer).collect::<Vec<_>>().join("\n")
    };
    if let Some((count, text)) = counter.fit_items(most, max, with) {
        return (text, lines.len() - count);
    }
    // With no room for both, the start of the first line says more than the footer.
    let first = lines[end(lines.len().min(1))].first().map(|line| one_line(line));
    (counter.cut(&first.unwrap_or_default(), max).to_owned(), lines.len().saturating_sub(1))
}
