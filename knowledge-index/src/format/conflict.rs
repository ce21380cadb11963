//! Settling a merge conflict in the index file.
//!
//! Git's hunks ignore sections, so taking one side after the other would put entries into people's
//! text and their text among entries. Each side is read as a file of its own, and the two are joined
//! section by section. Generated sections keep only their remarks, for a rebuild to fill.

use std::ops::Range;

use super::known::{is_bare_list, read_vocabulary};
use super::known_edits::known_tags_edits;
use super::outline::{Kind, Outline};
use super::parse::remarks_in;

pub(crate) const REBUILT_LABEL: &str = "Last rebuilt: ";

/// One side of the merge.
#[derive(Default)]
struct Side {
    text: String,
    /// The runs of lines between markers, each with its number in the file.
    runs: Vec<(usize, Range<usize>)>,
}

/// What stands under a heading of level 1 or 2, or before the first.
struct Part {
    heading: String,
    /// How many parts before it have the same heading.
    repeat: usize,
    kind: Option<Kind>,
    /// Each with the number of its run.
    pieces: Vec<(usize, String)>,
}

/// What people wrote on both sides. `None` if a hunk is incomplete, or the file is no index.
pub(super) fn merge(text: &str) -> Option<String> {
    let sides = sides(text)?;
    let [ours, theirs] = sides.each_ref().map(|side| Outline::new(&side.text));
    if !ours.is_index() && !theirs.is_index() {
        return None;
    }
    let (mut merged, mut next) = (parts(&sides[0], &ours), 0);
    for part in parts(&sides[1], &theirs) {
        let is_same = |our: &Part| (&our.heading, our.repeat) == (&part.heading, part.repeat);
        match merged.iter().position(is_same) {
            Some(at) => {
                merged[at].join(part);
                next = at + 1;
            }
            None => {
                merged.insert(next, part);
                next += 1;
            }
        }
    }
    let mut text = String::new();
    merged.iter().for_each(|part| part.write(&mut text));
    text.truncate(text.trim_end().len());
    text.push('\n');

    let (mut vocabulary, theirs) = (read_vocabulary(&ours), read_vocabulary(&theirs));
    theirs.known.values().for_each(|tag| vocabulary.add_known(tag));
    for (key, alias) in theirs.aliases {
        vocabulary.aliases.entry(key).or_insert(alias);
    }
    Some(spliced(&text, known_tags_edits(&Outline::new(&text), &vocabulary)))
}

/// `text` with `edits` made. Insertions at one place keep their order.
pub(crate) fn spliced(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut end) = (String::new(), 0);
    for (range, new) in edits {
        out.extend([&text[end..range.start], &new]);
        end = range.end;
    }
    out + &text[end..]
}

/// Ours and theirs. The common ancestor, which `diff3` style shows, is in neither.
fn sides(text: &str) -> Option<[Side; 2]> {
    #[derive(Clone, Copy, PartialEq)]
    enum In {
        Both,
        Ours,
        Base,
        Theirs,
    }
    let (mut sides, mut place) = (<[Side; 2]>::default(), In::Both);
    let (mut run, mut in_fence) = (0, false);
    for line in text.lines() {
        let next = match (place, line.split(' ').next().unwrap_or(line)) {
            (In::Both, "<<<<<<<") if !in_fence => In::Ours,
            (In::Ours, "|||||||") => In::Base,
            (In::Ours | In::Base, "=======") => In::Theirs,
            (In::Theirs, ">>>>>>>") => In::Both,
            (In::Ours | In::Base | In::Theirs, "<<<<<<<" | ">>>>>>>") => return None,
            _ => place,
        };
        if next != place {
            (place, run) = (next, run + 1);
            continue;
        }
        let is_ours = matches!(place, In::Both | In::Ours);
        in_fence ^= is_ours && (line.starts_with("```") || line.starts_with("~~~"));
        for (side, own) in sides.iter_mut().zip([In::Ours, In::Theirs]) {
            if place == In::Both || place == own {
                side.push(run, line);
            }
        }
    }
    (place == In::Both).then_some(sides)
}

impl Side {
    fn push(&mut self, run: usize, line: &str) {
        let start = self.text.len();
        self.text.extend([line, "\n"]);
        match self.runs.last_mut().filter(|(last, _)| *last == run) {
            Some((_, range)) => range.end = self.text.len(),
            None => self.runs.push((run, start..self.text.len())),
        }
    }
}

fn parts(side: &Side, outline: &Outline<'_>) -> Vec<Part> {
    let headings = Vec::from_iter(std::iter::once(0..0).chain(outline.top_headings()));
    let ends = headings.iter().skip(1).map(|next| next.start).chain([side.text.len()]);
    let mut parts = Vec::<Part>::new();
    for (line, end) in headings.iter().zip(ends) {
        let section = outline.sections.iter().find(|section| section.start == line.start);
        let section = section.filter(|_| !line.is_empty());
        let pieces = match section.filter(|section| section.kind.is_generated()) {
            Some(section) => remarks_in(outline, section).into_iter().map(|it| (0, it)).collect(),
            None => Vec::from_iter(side.runs.iter().filter_map(|(run, range)| {
                let piece = range.start.max(line.end)..range.end.min(end);
                (!piece.is_empty()).then(|| (*run, side.text[piece].to_owned()))
            })),
        };
        let heading = side.text[line.clone()].to_owned();
        let repeat = parts.iter().filter(|part| part.heading == heading).count();
        parts.push(Part { heading, repeat, kind: section.map(|section| section.kind), pieces });
    }
    parts
}

impl Part {
    fn is_generated(&self) -> bool {
        self.kind.is_some_and(Kind::is_generated)
    }

    /// Adds what only their side of this part says.
    fn join(&mut self, theirs: Self) {
        let has_date = self.pieces.iter().any(|(_, our)| our.contains(REBUILT_LABEL));
        // Their known tags are added to our list afterwards, so that none stands twice.
        let is_redundant = |line: &str| {
            (has_date && line.starts_with(REBUILT_LABEL))
                || (theirs.kind == Some(Kind::KnownTags) && is_bare_list(line.trim()))
        };
        for (run, piece) in &theirs.pieces {
            // In a hunk, our run comes just before theirs, or before the ancestor's.
            let is_ours_too = |(at, our): &(usize, String)| at.abs_diff(*run) <= 2 && our == piece;
            if !self.pieces.iter().any(is_ours_too) {
                let lines = piece.split_inclusive('\n').filter(|line| !is_redundant(line));
                self.pieces.push((*run, lines.collect()));
            }
        }
        self.pieces.sort_by_key(|(run, _)| *run);
    }

    fn write(&self, out: &mut String) {
        if !out.is_empty() && !out.ends_with("\n\n") {
            out.push('\n');
        }
        out.push_str(&self.heading);
        let gap = if self.is_generated() { "\n" } else { "" };
        self.pieces.iter().for_each(|(_, piece)| out.extend([gap, piece]));
    }
}
