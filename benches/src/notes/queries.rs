//! Queries to a loaded index, beside tantivy, SQLite and bare bitmaps.

use anyhow::{Result, ensure};
use knowledge_index::{Index, Matches, Query};

use super::bitmaps::{self, Bitmaps};
use super::peers::{Answer, LIMIT, Sqlite, Tantivy};
use super::{Corpus, Kind};
use crate::measure::{Row, Setup, Target, each, geometric_mean, race};

const EVEN: Target = Target::TimesFaster(1.0);

/// Each query from its text. Our time includes parsing it and searching the hints.
pub fn compare(_: &Setup) -> Result<Vec<Row>> {
    let corpus = Corpus::new(100_000);
    let (index, tantivy, sqlite) =
        (corpus.index(), Tantivy::new(&corpus, true)?, Sqlite::new(&corpus)?);
    let time = |kind: Kind| -> Result<[f64; 3]> {
        let queries = corpus.queries(kind);
        let texts = Vec::from_iter(queries.iter().map(|terms| kind.text(terms)));
        let find = |text: &String| index.find(Query::new(text).limit(LIMIT));
        let search = |terms: &Vec<String>| match Kind::TAGS.contains(&kind) {
            true => tantivy.search(kind, terms),
            false => tantivy.run(&tantivy.prepare(kind, terms)?),
        };
        let select = |terms: &Vec<String>| sqlite.answer(kind, terms);
        for (terms, text) in queries.iter().zip(&texts) {
            check(&corpus, &find(text)?, [search(terms)?, select(terms)?])?;
        }
        Ok([alone(&texts, find), alone(&queries, search), alone(&queries, select)])
    };
    let (tags, hints) = (for_each(Kind::TAGS, time)?, for_each(Kind::HINTS, time)?);

    let mut rows = Vec::new();
    let work = "Tag, alias, AND and OR queries, 100,000 notes";
    for (peer, column) in [("tantivy's searcher", 1), ("SQLite", 2)] {
        let times = tags.map(|(kind, times)| (kind, [times[0], times[column]]));
        rows.extend(mean_and_parts(work, peer, times, [Target::TimesFaster(10.0), EVEN]));
    }
    rows.extend(mean_and_parts(
        "Hint substring queries, 100,000 notes",
        "the better of tantivy n-grams and FTS5 trigrams",
        hints.map(|(kind, [ours, tantivy, sqlite])| (kind, [ours, tantivy.min(sqlite)])),
        [Target::TimesFaster(5.0), EVEN],
    ));

    let surface =
        |corpus: &Corpus, index: &Index| alone(&corpus.prompts(), |prompt| index.surface(prompt));
    let small = Corpus::new(2_000);
    let times = [surface(&corpus, &index), surface(&small, &small.index())];
    let work = "`surface`, 200 words, 100,000 notes";
    rows.push(Row::time(work, "the same at 2,000 notes", times, Target::AtMost(2.0)));
    Ok(rows)
}

/// Queries that each side has prepared, on 100,000 notes.
pub fn prepared(_: &Setup) -> Result<Vec<Row>> {
    prepared_on(100_000, "Prepared queries, 100,000 notes")
}

/// The same on 1,000,000 notes.
pub fn million(_: &Setup) -> Result<Vec<Row>> {
    prepared_on(1_000_000, "Prepared queries, 1,000,000 notes")
}

fn prepared_on(notes: usize, work: &str) -> Result<Vec<Row>> {
    let corpus = Corpus::new(notes);
    let (index, tantivy, bitmaps) =
        (corpus.index(), Tantivy::new(&corpus, false)?, Bitmaps::new(&corpus));
    let times = for_each(Kind::TAGS, |kind| {
        let (mut ours, mut postings, mut bare) = (Vec::new(), Vec::new(), Vec::new());
        let queries = corpus.queries(kind);
        for terms in &queries {
            ours.push(index.prepare_query(Query::new(kind.text(terms)).limit(LIMIT))?);
        }
        for terms in &queries {
            postings.push(tantivy.prepare(kind, terms)?);
        }
        bare.extend(queries.iter().map(|terms| bitmaps.prepare(kind, terms)));
        for ((ours, postings), bare) in ours.iter().zip(&postings).zip(&bare) {
            check(&corpus, &ours.run(), [tantivy.run(postings)?, bare.run()])?;
        }
        Ok([
            alone(&ours, |query| query.run()),
            alone(&postings, |query| tantivy.run(query)),
            alone(&bare, bitmaps::Prepared::run),
        ])
    })?;
    let beside = |peer, column: usize, targets| {
        mean_and_parts(
            work,
            peer,
            times.map(|(kind, times)| (kind, [times[0], times[column]])),
            targets,
        )
    };
    let postings = beside("tantivy's raw postings", 1, [10.0, 2.0].map(Target::TimesFaster));
    Ok([postings, beside("roaring bitmaps", 2, [Target::AtMost(1.5); 2])].concat())
}

/// The seconds for one query. Taking turns, each side would be timed with the caches that another left.
fn alone<Q, T>(queries: &[Q], answer: impl FnMut(&Q) -> T) -> f64 {
    race([&mut each(queries, answer)])[0] / queries.len() as f64
}

fn for_each<T>(kinds: [Kind; 4], measure: impl Fn(Kind) -> Result<T>) -> Result<[(Kind, T); 4]> {
    let [a, b, c, d] = kinds.map(|kind| measure(kind).map(|result| (kind, result)));
    Ok([a?, b?, c?, d?])
}

fn check(corpus: &Corpus, ours: &Matches, peers: [Answer; 2]) -> Result<()> {
    for (total, first) in peers {
        let paths = first.iter().map(|&note| corpus.notes[note as usize].path());
        let is_same = total == ours.total() && paths.eq(ours.files().map(|file| file.path()));
        ensure!(is_same, "a peer's matches differ from these: {ours}");
    }
    Ok(())
}

/// A row for the geometric mean, with the first target, and one for each kind, with the second.
fn mean_and_parts(
    work: &str,
    peer: &str,
    times: [(Kind, [f64; 2]); 4],
    [whole, part]: [Target; 2],
) -> Vec<Row> {
    let mean = [0, 1].map(|side| geometric_mean(&times.map(|(_, pair)| pair[side])));
    let parts = times
        .map(|(kind, times)| Row::time(&format!("… {} alone", kind.name()), peer, times, part));
    [Row::time(&format!("{work} (geometric mean)"), peer, mean, whole)]
        .into_iter()
        .chain(parts)
        .collect()
}
