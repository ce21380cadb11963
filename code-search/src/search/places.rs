//! Ranking the functions and other units of the best files.

use std::ops::Range;

use orienteer_search::Bm25;
use orienteer_search::model::softmax;

use super::clues::Clues;
use super::exact::{Pointer, raise};
use super::files::Candidate;
use super::query::{ByPart, PROSE, TITLE, WHOLE};
use super::reading::Matcher;
use super::results::{Place, Reason, rounded};
use super::words::relative_to_best;
use crate::Result;
use crate::files::{fields, phrases};
use crate::outline::units::{self, Unit};
use crate::outline::{Definition, Kind, Outline};
use crate::weights::PlaceFeatures;

/// The most files that are parsed, and how unlikely one may be beside the first.
const MOST_FILES: usize = 8;
const LEAST_ODDS: f32 = 0.02;
/// A long unit is likelier to hold the change, but takes longer to read. Its odds are divided by
/// its lines to this power.
const READING_COST: f32 = 0.5;
/// The lines of a place that stand for it in plain text.
const KEY_LINES: usize = 3;

pub(super) struct Ranked<'a> {
    pub(super) file: &'a Candidate,
    pub(super) lines: Range<usize>,
    pub(super) features: PlaceFeatures,
    pub(super) probability: f32,
    definition: Option<Definition>,
    /// Its lines that start in a comment or a string.
    remarks: Vec<usize>,
    /// What points at it, and at which line.
    pointer: Option<(Pointer, usize)>,
}

/// The units of the likeliest of `files`, best first.
pub(super) fn rank<'a>(clues: &Clues<'_>, files: &'a [Candidate]) -> Result<Vec<Ranked<'a>>> {
    let is_likely = |it: &&Candidate| it.probability >= LEAST_ODDS * files[0].probability;
    let files = Vec::from_iter(files.iter().take(MOST_FILES).take_while(is_likely));
    let outlines = clues.snapshot.outlines(files.iter().map(|it| (it.doc, &it.reading.code)))?;
    let (mut all, mut scores, mut matcher) = (Vec::new(), Vec::new(), Matcher::default());
    for (file, outline) in files.iter().zip(&outlines) {
        add_units(clues, file, outline, &mut matcher, &mut all, &mut scores);
    }
    relative_to_best(&mut scores);
    for (unit, [text, text_title, text_prose, name, name_title]) in all.iter_mut().zip(scores) {
        unit.features =
            PlaceFeatures { text, text_title, text_prose, name, name_title, ..unit.features };
    }
    let weights = clues.snapshot.weights.places;
    let weights = &PlaceFeatures { lines: weights.lines - READING_COST, ..weights };
    let mut shares = Vec::from_iter(all.iter().map(|unit| unit.features.dot(weights)));
    softmax(&mut shares, 0);
    let in_files: f32 = files.iter().map(|file| file.probability).sum();
    all.iter_mut().zip(shares).for_each(|(unit, share)| unit.probability = share * in_files);
    all.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(all)
}

fn add_units<'a>(
    clues: &Clues<'_>,
    file: &'a Candidate,
    outline: &Outline,
    matcher: &mut Matcher,
    all: &mut Vec<Ranked<'a>>,
    scores: &mut Vec<[f32; 5]>,
) {
    let (reading, code, weights) = (&file.reading, &file.reading.code, &clues.words.weights);
    let units = units::cut(code, &outline.definitions);
    // What every function of a file says does not tell them apart.
    let mut holders = vec![0; weights.len()];
    units
        .iter()
        .flat_map(|unit| reading.counts(&unit.lines))
        .for_each(|(term, _)| holders[term] += 1);
    let local = Vec::from_iter(weights.iter().zip(holders).map(|(weights, holders)| {
        weights.map(|weight| weight * Bm25::idf(holders as f32, units.len() as f32))
    }));
    let mut within =
        Vec::<ByPart>::from_iter(units.iter().map(|it| reading.score(&it.lines, &local)));
    relative_to_best(&mut within);
    let quotes = quoted_lines(clues, file);
    for (at, Unit { lines, definition }) in units.iter().enumerate() {
        let definition = definition.map(|at| &outline.definitions[at]);
        let name = definition.map_or("", |it| it.name(code));
        let (name_score, held) = matcher.name_score(name, &clues.terms, weights);
        let score = reading.score(lines, weights);
        let is_function = definition.is_some_and(|it| it.kind.is_callable());
        let beside =
            [at.wrapping_sub(1), at + 1].map(|at| within.get(at).map_or(0.0, |it| it[WHOLE]));
        let text = || lines.clone().map(|line| code.line(line).trim_ascii());
        let remarks = Vec::from_iter(lines.clone().filter(|&line| {
            outline.is_inert(code.range_of(code.line(line).trim_ascii_start()).start)
        }));
        let features = PlaceFeatures {
            file: file.probability.max(f32::MIN_POSITIVE).ln(),
            units: (units.len() as f32).ln(),
            within: within[at][WHOLE],
            within_title: within[at][TITLE],
            within_prose: within[at][PROSE],
            beside: beside[0].max(beside[1]),
            name_held: held[WHOLE],
            lines: (lines.len() as f32).ln(),
            comments: remarks.len() as f32 / lines.len() as f32,
            branches: (text()
                .filter(|line| line.starts_with("if ") || line.starts_with("if("))
                .count() as f32)
                .ln_1p(),
            is_function: is_function.into(),
            is_first: (at == 0 && definition.is_none()).into(),
            is_test: definition.is_some_and(|it| outline.is_test(it, code)).into(),
            ..PlaceFeatures::ZERO
        };
        let (lines, definition) = (lines.clone(), definition.cloned());
        let mut unit =
            Ranked { file, lines, features, probability: 0.0, definition, remarks, pointer: None };
        unit.add_pointers(clues, outline, &quotes);
        if score[WHOLE] > 0.0 || unit.pointer.is_some() || is_function || units.len() == 1 {
            all.push(unit);
            scores.push([
                score[WHOLE],
                score[TITLE],
                score[PROSE],
                name_score[PROSE],
                name_score[TITLE],
            ]);
        }
    }
}

/// The lines that hold phrases of the report in a message, each with how many.
pub(super) fn quoted_lines(clues: &Clues<'_>, file: &Candidate) -> Vec<(usize, usize)> {
    let path = clues.snapshot.files.path(file.doc);
    let count = |line| {
        let mut count = 0;
        for message in phrases::messages(path, line) {
            phrases::each(message, |it| {
                count += usize::from(clues.exact.phrases.contains(&it.hash))
            });
        }
        count
    };
    let lines =
        file.reading.code.lines().take(if file.features.quote > 0.0 { usize::MAX } else { 0 });
    lines.map(count).enumerate().filter(|(_, count)| *count > 0).collect()
}

impl Ranked<'_> {
    fn add_pointers(&mut self, clues: &Clues<'_>, outline: &Outline, quotes: &[(usize, usize)]) {
        let (code, exact) = (&self.file.reading.code, &clues.exact);
        let own = self.definition.as_ref().map(|it| it.name(code));
        let mut pointers = Vec::new();
        for frame in exact.frames.iter().filter(|frame| frame.doc == self.file.doc) {
            let line = frame.line.filter(|line| self.lines.contains(line));
            // Of the pieces of a long function, only the one with the line counts.
            let is_in_other_piece = |it: &Definition| {
                line.is_none() && frame.line.is_some_and(|line| it.lines.contains(&line))
            };
            let is_function = own.is_some()
                && frame.function.as_deref() == own
                && !self.definition.as_ref().is_some_and(is_in_other_piece);
            // The file may have changed since the trace was made. Its function's name then says more.
            let is_elsewhere = || {
                let mut names = outline.definitions.iter().map(|it| it.name(code));
                !is_function
                    && frame.function.as_deref().is_some_and(|it| names.any(|name| name == it))
            };
            if line.is_some() && !is_elsewhere() || is_function {
                let is_both = line.is_some() || frame.line.is_none();
                raise(&mut self.features.frame, frame.weight * if is_both { 1.0 } else { 0.7 });
                let depth = usize::from(frame.weight < exact.frames[0].weight);
                pointers.push((Pointer::Frame(depth), line.unwrap_or(self.lines.start)));
            }
        }
        for &(_, line) in
            exact.links.iter().filter(|it| it.0 == self.file.doc && self.lines.contains(&it.1))
        {
            self.features.linked = 1.0;
            pointers.push((Pointer::Link, line));
        }
        let quotes = quotes.iter().filter(|(line, _)| self.lines.contains(line));
        if let Some(&(line, count)) = quotes.rev().max_by_key(|(_, count)| *count) {
            self.features.quote = (count as f32).ln_1p();
            let pointer = exact.pointers.get(&self.file.doc);
            pointers.extend(
                pointer.filter(|it| matches!(it, Pointer::Quote(_))).map(|it| (it.clone(), line)),
            );
        }
        // The definitions that start here, and the one that this is a later piece of.
        let first = outline.definitions.partition_point(|it| it.lines.start < self.lines.start);
        let starting =
            outline.definitions[first..].iter().take_while(|it| it.lines.start < self.lines.end);
        let whole = self.definition.iter().filter(|it| it.kind.is_callable());
        for definition in starting.chain(whole).filter(|it| it.kind != Kind::Impl) {
            let (name, line) = (definition.name(code), code.line_at(definition.name.start));
            let member = definition
                .owner(code)
                .and_then(|it| exact.names.get(&fields::member_key(it, name)));
            let Some(said) = member.or_else(|| exact.names.get(&fields::key(name))) else {
                continue;
            };
            let starts_here = self.lines.contains(&line);
            let value = said.certainty * if starts_here { 1.0 } else { 0.7 };
            let features = &mut self.features;
            raise(
                if said.is_in_title {
                    &mut features.named_in_title
                } else {
                    &mut features.named_in_body
                },
                value,
            );
            raise(&mut features.is_member, if member.is_some() { value } else { 0.0 });
            if said.certainty == 1.0 && starts_here {
                raise(&mut features.is_all, self.file.features.defines_all);
                let order = usize::from(member.is_none()) + 2 * usize::from(!said.is_in_title);
                pointers.push((Pointer::Definition(order, said.written.clone()), line));
            }
        }
        self.pointer = pointers.into_iter().min_by(|a, b| a.0.cmp(&b.0));
    }

    pub(super) fn describe(&self, clues: &Clues<'_>) -> Place {
        let (reading, code) = (&self.file.reading, &self.file.reading.code);
        let by_words = || {
            let why = clues.words.has_words(reading.counts(&self.lines).into_iter(), &clues.terms);
            (Reason::Words, why.unwrap_or_else(|| "in a likely file".to_owned()))
        };
        let (reason, why) = self.pointer.as_ref().map_or_else(by_words, |it| it.0.explain());
        let merit = |line: usize| {
            let [whole, title, _] = reading.score(&(line..line + 1), &clues.words.weights);
            let is_remark = self.remarks.binary_search(&line).is_ok();
            ((whole + title) * if is_remark { 0.5 } else { 1.0 }, line as u32)
        };
        let best = super::best::best(
            self.lines.clone().map(merit).filter(|it| it.0 > 0.0).collect(),
            KEY_LINES,
        );
        let head = self.definition.as_ref().map(|it| code.line_at(it.name.start));
        let pointed = self.pointer.as_ref().map(|it| it.1);
        let mut key_lines = Vec::new();
        for line in pointed
            .into_iter()
            .chain(head)
            .chain(best.iter().map(|it| it.1 as usize))
            .chain(self.lines.clone())
        {
            let is_new = self.lines.contains(&line) && !key_lines.contains(&(line + 1));
            if is_new
                && key_lines.len() < KEY_LINES
                && code.line(line).contains(char::is_alphanumeric)
            {
                key_lines.push(line + 1);
            }
        }
        key_lines.sort_unstable();
        Place {
            path: clues.snapshot.files.path(self.file.doc).to_owned(),
            lines: [self.lines.start + 1, self.lines.end],
            symbol: self.definition.as_ref().map(|it| it.symbol(code)),
            text: Vec::from_iter(self.lines.clone().map(|line| code.shown(line))).join("\n"),
            score: rounded(self.probability),
            why,
            reason,
            key_lines,
        }
    }

    /// The name of its definition.
    pub(super) fn name(&self) -> Option<&str> {
        self.definition.as_ref().map(|it| it.name(&self.file.reading.code))
    }
}
