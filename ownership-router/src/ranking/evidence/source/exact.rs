//! The features from what a report copies out of the source: frames, file names, identifiers and messages.

use foldhash::{HashMap, HashSet};
use orienteer_search::index::{Damaged, Posting};
use orienteer_search::words::{self, Kind};

use super::SourceIndex;
use super::analyze::{self, DEFINED, NAME, PHRASES, TEXT};
use super::found::Exact;
use crate::ranking::bug_report::{BugReport, Place};
use crate::ranking::evidence::terms::TERMS;
use crate::ranking::evidence::weights::FileFeature as Feature;

/// What more files than this share does not point at any of them.
const FEW_FILES: usize = 3;
/// A phrase that more files hold is a figure of speech.
const COMMON_PHRASE: usize = 10;
/// Bounds the look-ups for a pasted log.
const MOST_KEYS: usize = 1000;

#[derive(Default)]
pub(super) struct Matches {
    pub(super) values: HashMap<u32, [f32; Feature::COUNT]>,
    /// For the files that something points at, the surest such thing.
    pub(super) reasons: HashMap<u32, Exact>,
    pub(super) unmatched_frames: Vec<Place>,
}

/// A word of the report as a programmer would read it.
struct Identifier<'a> {
    written: &'a str,
    key: String,
    has_parts: bool,
    is_in_title: bool,
}

impl Matches {
    pub(super) fn find(index: &SourceIndex, report: &BugReport) -> Result<Self, Damaged> {
        let mut matches = Self::default();
        matches.add_places(index, report)?;
        matches.add_quotes(index, report)?;
        matches.add_identifiers(index, report)?;
        // A second identifier or phrase adds less than the first.
        for feature in
            [Feature::DefinesTitle, Feature::DefinesBody, Feature::Identifiers, Feature::Quote]
        {
            matches
                .values
                .values_mut()
                .for_each(|row| row[feature as usize] = row[feature as usize].ln_1p());
        }
        Ok(matches)
    }

    fn add_places(&mut self, index: &SourceIndex, report: &BugReport) -> Result<(), Damaged> {
        let mut seen = Vec::new();
        for frame in &report.frames {
            let docs = index.resolve(frame)?;
            if docs.is_empty() {
                // Further out than a frame of ours, it is only a caller.
                self.unmatched_frames.extend(seen.is_empty().then(|| frame.clone()));
                continue;
            }
            let depth = seen.iter().position(|other| *other == docs).unwrap_or(seen.len());
            for &doc in &docs {
                self.raise(doc, Feature::Frame, share(docs.len()) / (depth + 1) as f32);
                // The line of a compiled file is not its source's.
                let line = frame.line.filter(|_| index.path(doc).ends_with(&frame.name));
                self.explain(doc, docs.len(), || Exact::Frame { depth, line });
            }
            seen.extend((depth == seen.len()).then_some(docs));
        }
        for place in &report.paths {
            let (docs, is_in_title) = (index.resolve(place)?, report.title().contains(&place.name));
            for &doc in &docs {
                self.raise(doc, named(is_in_title), share(docs.len()));
                self.explain(doc, docs.len(), || Exact::Name(place.name.clone()));
            }
        }
        Ok(())
    }

    fn add_quotes(&mut self, index: &SourceIndex, report: &BugReport) -> Result<(), Damaged> {
        let mut seen = HashSet::default();
        let mut phrases: Vec<_> = report.text.lines().flat_map(analyze::phrases).collect();
        phrases.retain(|phrase| seen.len() < MOST_KEYS && seen.insert(phrase.clone()));
        let postings = look_up(index, PHRASES, &phrases)?;
        let quoted: HashSet<String> = ['"', '`']
            .iter()
            .flat_map(|&mark| report.text.split(mark).skip(1).step_by(2))
            .flat_map(analyze::phrases)
            .collect();
        for (at, holders) in
            postings.iter().enumerate().filter(|(_, all)| all.len() < COMMON_PHRASE)
        {
            for &Posting { doc, .. } in holders {
                *self.value(doc, Feature::Quote) += 1.0 / holders.len() as f32;
                // Three words in a row may be chance, unless they are in quotes or are all there is.
                let holds = |other: &&Vec<Posting>| other.iter().any(|posting| posting.doc == doc);
                let run = postings[at..].iter().take(8).take_while(holds).count();
                if run > 1 || quoted.contains(&phrases[at]) || phrases.len() == 1 {
                    self.explain(doc, holders.len(), || {
                        Exact::Quote(phrases[at..at + run].to_vec())
                    });
                }
            }
        }
        Ok(())
    }

    fn add_identifiers(&mut self, index: &SourceIndex, report: &BugReport) -> Result<(), Damaged> {
        let all = identifiers(report);
        let keys: Vec<_> = all.iter().map(|found| found.key.clone()).collect();
        let of_compounds = |form: fn(&str) -> String| -> Vec<String> {
            all.iter()
                .map(|found| if found.has_parts { form(&found.key) } else { String::new() })
                .collect()
        };
        let files = look_up(index, NAME, &keys)?;
        let definers = look_up(index, DEFINED, &of_compounds(str::to_owned))?;
        let users = look_up(index, TEXT, &of_compounds(|key| TERMS.stem(key).into_owned()))?;
        // What a report mentions first is likelier to be what it is about.
        let (mut files_seen, mut definers_seen) = (0, 0);
        let decay = |earlier: usize| 1.0 / (1.0 + 0.3 * earlier as f32);
        for (((found, files), definers), users) in all.iter().zip(files).zip(definers).zip(users) {
            let written = || found.written.to_owned();
            let certainty = match found.written.starts_with(char::is_uppercase) {
                _ if found.has_parts => 1.0,
                true => 0.5,
                false => 0.2,
            };
            for Posting { doc, .. } in &files {
                self.raise(
                    *doc,
                    named(found.is_in_title),
                    certainty * share(files.len()) * decay(files_seen),
                );
                if found.has_parts {
                    self.explain(*doc, files.len(), || Exact::Name(written()));
                }
            }
            let defines =
                if found.is_in_title { Feature::DefinesTitle } else { Feature::DefinesBody };
            for Posting { doc, .. } in &definers {
                *self.value(*doc, defines) += share(definers.len()) * decay(definers_seen);
                self.explain(*doc, definers.len(), || Exact::Definition(written()));
            }
            // `GitHub` and `iPhone` have parts too, but are no code.
            let is_code = found.written.contains('_') || found.written.len() > 10;
            for Posting { doc, .. } in users.iter().filter(|_| users.len() <= 200) {
                *self.value(*doc, Feature::Identifiers) += 1.0 / users.len() as f32;
                if is_code {
                    self.explain(*doc, users.len(), || Exact::Use(written()));
                }
            }
            files_seen += usize::from(found.has_parts && !files.is_empty());
            definers_seen += usize::from(!definers.is_empty());
        }
        Ok(())
    }

    fn value(&mut self, doc: u32, feature: Feature) -> &mut f32 {
        &mut self.values.entry(doc).or_default()[feature as usize]
    }

    fn raise(&mut self, doc: u32, feature: Feature, least: f32) {
        let value = self.value(doc, feature);
        *value = value.max(least);
    }

    /// Keeps a reason that `holders` files share, if they are few and `doc` has no better one.
    fn explain(&mut self, doc: u32, holders: usize, reason: impl FnOnce() -> Exact) {
        if holders <= FEW_FILES {
            let reason = reason();
            if self.reasons.get(&doc).is_none_or(|old| reason.order() < old.order()) {
                self.reasons.insert(doc, reason);
            }
        }
    }
}

/// The distinct identifiers of the title, then those of the body.
fn identifiers(report: &BugReport) -> Vec<Identifier<'_>> {
    let mut all = Vec::new();
    for (text, is_in_title) in [(report.title(), true), (report.body(), false)] {
        let mut seen = HashSet::default();
        for written in text.split(|c| !analyze::is_in_identifier(c)) {
            if written.len() > 1 && all.len() < MOST_KEYS && seen.insert(written) {
                let (key, mut has_parts) = (analyze::key(written), false);
                words::each(written, |word| has_parts |= word.kind == Kind::Compound);
                if !words::is_stop_word(&key) {
                    all.push(Identifier { written, key, has_parts, is_in_title });
                }
            }
        }
    }
    all
}

fn look_up(
    index: &SourceIndex,
    field: usize,
    keys: &[String],
) -> Result<Vec<Vec<Posting>>, Damaged> {
    index.postings(field, &keys.iter().map(String::as_str).collect::<Vec<_>>())
}

fn named(is_in_title: bool) -> Feature {
    if is_in_title { Feature::NamedInTitle } else { Feature::NamedInBody }
}

/// What each of several files gets of a match.
fn share(files: usize) -> f32 {
    1.0 / (files as f32).sqrt()
}
