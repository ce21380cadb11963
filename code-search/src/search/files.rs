//! Ranking files: the index puts forward a few dozen, which are then read and weighed.

use foldhash::HashMap;
use orienteer_search::Analyzer;
use orienteer_search::model::softmax;
use plaintext::kinds::{FileKind, Role};

use super::clues::Clues;
use super::query::{PROSE, TITLE, WHOLE};
use super::reading::{Matcher, Reading};
use super::words::relative_to_best;
use crate::Result;
use crate::files::fields::{self, TEXT};
use crate::outline::{guess, units};
use crate::weights::{BIAS, FileFeatures};

/// The files that are read, unless more are asked for.
const CANDIDATES: usize = 30;
/// The tests whose neighbours in history are put forward.
const LEADING_TESTS: usize = 5;

pub(super) struct Candidate {
    pub(super) doc: u32,
    pub(super) features: FileFeatures,
    pub(super) probability: f32,
    pub(super) reading: Reading,
}

/// The candidates among the files that are `wanted`, best first.
pub(super) fn rank(clues: &Clues<'_>, wanted: impl Fn(u32) -> bool) -> Result<Vec<Candidate>> {
    let (snapshot, terms) = (clues.snapshot, &clues.terms);
    let weights = snapshot.weights.long.toward(snapshot.weights.short, terms.shortness);
    let mut leads = leads(clues, wanted, &weights);
    add_standing(clues, &mut leads)?;
    let read = |matcher: &mut Matcher, at: usize| {
        let (doc, mut features) = leads[at];
        let reading = Reading::new(snapshot.code(doc)?, terms, matcher);
        let path = snapshot.files.path(doc);
        let (_, held) = matcher.name_score(fields::module_name(path), terms, &clues.words.weights);
        (features.name_in_title, features.name_in_text) = (held[TITLE], held[WHOLE]);
        features.covers = clues.words.share_of_title(doc, terms);
        let units = best_units(path, &reading, clues, matcher);
        Some((Candidate { doc, features, probability: 0.0, reading }, units))
    };
    let all = snapshot.options.read.map_with(leads.len(), read, drop)?;
    let (mut all, mut units): (Vec<_>, Vec<_>) = all.into_iter().flatten().unzip();
    let best = relative_to_best(&mut units);
    let unit_strength = best[1] / (1.0 + clues.words.title_weight(terms, |_| true));
    let no_history = f32::from(snapshot.history.len() == 0);
    for (candidate, [unit, unit_title, unit_prose, next_units, unit_name, unit_name_title]) in
        all.iter_mut().zip(units)
    {
        candidate.features = FileFeatures {
            unit,
            unit_title,
            unit_prose,
            next_units,
            unit_name,
            unit_name_title,
            bias: BIAS,
            unit_strength,
            no_history,
            ..candidate.features
        };
    }
    let mut probabilities = Vec::from_iter(all.iter().map(|it| it.features.dot(&weights)));
    softmax(&mut probabilities, 1);
    all.iter_mut().zip(probabilities).for_each(|(it, probability)| it.probability = probability);
    all.sort_by(|a, b| b.probability.total_cmp(&a.probability).then(a.doc.cmp(&b.doc)));
    Ok(all)
}

/// The best files by what the index knows.
fn leads(
    clues: &Clues<'_>,
    wanted: impl Fn(u32) -> bool,
    weights: &FileFeatures,
) -> Vec<(u32, FileFeatures)> {
    let files = &clues.snapshot.files;
    let by_tests = by_tests(clues);
    let features = |doc: u32| {
        let traits = files.traits[doc as usize];
        let (changes, recent) = clues.snapshot.history.activity[doc as usize];
        let with_tests = by_tests.get(&doc).copied().unwrap_or_default();
        let known = clues.features(doc);
        // A title that gives a test's path is about that test, whatever the test is named after.
        let is_subject = files.is_test(doc) && clues.has_path_in_title(doc);
        FileFeatures {
            defines_all: known.defines_all.max(is_subject.into()),
            with_tests,
            length: files.relative_length(doc),
            changes: (changes as f32).ln_1p(),
            recent: recent.ln_1p(),
            is_test: (files.is_test(doc) && !clues.is_named(doc)).into(),
            is_example: matches!(traits.role, Role::Example | Role::Docs).into(),
            is_vendored: traits.is_vendored.into(),
            is_document: (traits.kind == Some(FileKind::Document)).into(),
            is_config: matches!(traits.kind, Some(FileKind::Config) | None).into(),
            ..known
        }
    };
    // Until a file is read, what the whole of it scores stands in for its best unit.
    let guess = |doc: u32| {
        let it = features(doc);
        let (unit, unit_title, unit_prose, next_units) =
            (it.text, it.text_title, it.text_prose, it.text_prose);
        let (unit_name, unit_name_title, name_in_title) =
            (it.symbols, it.symbols_title, it.path_title);
        let it = FileFeatures {
            unit,
            unit_title,
            unit_prose,
            next_units,
            unit_name,
            unit_name_title,
            name_in_title,
            ..it
        };
        (it.dot(weights), doc)
    };
    let docs = (0..files.len() as u32).filter(|&doc| clues.has(doc) && wanted(doc));
    let best = super::best::best(docs.map(guess).collect(), CANDIDATES.max(clues.limit));
    best.into_iter().map(|(_, doc)| (doc, features(doc))).collect()
}

/// A report reads like the tests of its subject. For each file: how often it changed with the
/// best tests.
fn by_tests(clues: &Clues<'_>) -> HashMap<u32, f32> {
    let (files, history) = (&clues.snapshot.files, &clues.snapshot.history);
    let score = |doc: u32| {
        let it = clues.words.features(doc, FileFeatures::ZERO);
        ((it.text + it.text_title) / 2.0, doc)
    };
    let tests = (0..files.len() as u32).filter(|&doc| files.is_test(doc) && clues.words.has(doc));
    let tests = super::best::best(tests.map(score).collect(), LEADING_TESTS);
    let mut found = HashMap::<u32, f32>::default();
    for docs in (0..history.len()).map(|commit| history.docs(commit)) {
        for (score, test) in tests.iter().filter(|(_, test)| docs.contains(test)) {
            let share = score / (history.activity[*test as usize].0 + 1) as f32;
            docs.iter().for_each(|doc| *found.entry(*doc).or_default() += share);
        }
    }
    found
}

/// Adds how many files say each lead's name, and whether it only declares what others define.
fn add_standing(clues: &Clues<'_>, leads: &mut [(u32, FileFeatures)]) -> Result<()> {
    let files = &clues.snapshot.files;
    let name = |doc| fields::key(fields::module_name(files.path(doc)));
    let names =
        Vec::from_iter(leads.iter().map(|it| Analyzer::Code.stem(&name(it.0)).into_owned()));
    for ((doc, features), holders) in leads.iter_mut().zip(files.postings(TEXT, &names)?) {
        let path = files.path(*doc);
        features.named_by = (holders.len() as f32).ln_1p() / (files.len() as f32).ln_1p();
        features.is_declaration =
            [".h", ".d.ts", ".pyi"].iter().any(|end| path.ends_with(end)).into();
    }
    Ok(())
}

/// The best unit's score for each part, the next ones' for the prose, and the best name's.
fn best_units(path: &str, reading: &Reading, clues: &Clues<'_>, matcher: &mut Matcher) -> [f32; 6] {
    let (code, weights) = (&reading.code, &clues.words.weights);
    let definitions = guess::definitions(path, code);
    let (mut scores, mut prose) = ([0.0_f32; 6], Vec::new());
    for unit in units::cut(code, &definitions) {
        let score = reading.score(&unit.lines, weights);
        let name = unit.definition.map_or("", |at| definitions[at].name(code));
        let (name, _) = matcher.name_score(name, &clues.terms, weights);
        let row = [score[WHOLE], score[TITLE], score[PROSE], 0.0, name[PROSE], name[TITLE]];
        scores = std::array::from_fn(|at| scores[at].max(row[at]));
        prose.push((score[PROSE], 0));
    }
    scores[3] = super::best::best(prose, 4).iter().skip(1).map(|it| it.0).sum();
    scores
}
