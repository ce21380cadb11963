//! Every fast path of the matcher gives what the plain rule gives.

use std::cmp::Reverse;

use knowledge_index::{Index, Matches, Memory, Note, Options, Query};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;

const TAGS: &[&str] = &["a", "b", "ab", "a-b", "abc", "p/a", "p/b", "é", "a b"];
const PIECES: &[&str] = &["a", "b", "C", "-", " ", "É", "窯", "abcabc", "\0"];

/// A note as it is listed: path, tags and hints, both sorted.
type Listed = (String, Vec<String>, Vec<String>);

#[derive(Clone, Debug)]
struct Plain {
    terms: Vec<(String, bool)>,
    needs_all: bool,
    limit: usize,
}

impl Plain {
    fn query(&self) -> Query {
        let word = |(term, is_excluded): &(String, bool)| {
            let quote = if term.contains(' ') { "\"" } else { "" };
            format!("{}{quote}{term}{quote} ", if *is_excluded { "NOT " } else { "" })
        };
        let words: String = self.terms.iter().map(word).collect();
        Query::new(words + if self.needs_all { "AND" } else { "" }).limit(self.limit)
    }

    fn answer(&self, notes: &[Note]) -> (usize, Vec<Listed>) {
        let side = |excluded| {
            let terms = self.terms.iter().filter(|term| term.1 == excluded);
            let lower = terms.map(|(term, _)| term.trim().to_lowercase());
            sorted(lower.map(|term| if term == "alias" { "ab".into() } else { term }))
        };
        let (wanted, excluded) = (side(false), side(true));
        let by_tag = |note: &Note, term: &str| {
            note.tags().iter().any(|tag| tag == term || (term == "p/*" && tag.starts_with("p/")))
        };
        let in_hint = |hint: &str, term: &str| {
            let term = term.replace('-', "");
            !term.is_empty() && hint.to_lowercase().replace('-', "").contains(&term)
        };
        let has = |note: &Note, term: &str| {
            by_tag(note, term) || note.hints().iter().any(|hint| in_hint(hint, term))
        };
        let count = |note, rule: &dyn Fn(&Note, &str) -> bool| {
            wanted.iter().filter(|term| rule(note, term)).count()
        };

        let needed = if self.needs_all { wanted.len() } else { 1 };
        let mut found = Vec::from_iter(notes.iter().filter(|note| count(note, &has) >= needed));
        found.retain(|note| !excluded.iter().any(|term| has(note, term)));
        found.sort_by_cached_key(|note| {
            (Reverse(count(note, &has)), Reverse(count(note, &by_tag)), note.path())
        });
        let list = |note: &&Note| {
            let surfaced = |hint: &&String| {
                wanted.iter().any(|term| !by_tag(note, term) && in_hint(hint, term))
            };
            (
                note.path().to_owned(),
                sorted(note.tags()),
                sorted(note.hints().iter().filter(surfaced)),
            )
        };
        let limit = if self.limit == 0 { usize::MAX } else { self.limit };
        (found.len(), found.iter().take(limit).map(list).collect())
    }
}

fn sorted(items: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    std::collections::BTreeSet::from_iter(items.into_iter().map(Into::into)).into_iter().collect()
}

fn listed(matches: Matches) -> (usize, Vec<Listed>) {
    let files = matches
        .files()
        .map(|file| (file.path().to_owned(), sorted(file.tags()), sorted(file.hints())));
    (matches.total(), files.collect())
}

fn phrase(pieces: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 1..=pieces).prop_map(|pieces| pieces.concat())
}

/// Few notes among many blank ones make sparse sets, and without them dense ones.
fn notes() -> impl Strategy<Value = Vec<Note>> {
    let notes = select(&[1, 2, 3][..]).prop_flat_map(|hints| {
        let note =
            (prop::collection::vec(select(TAGS), 0..5), prop::collection::vec(phrase(6), 0..hints));
        prop::collection::vec(note, 0..70)
    });
    (notes, select(&[0, 70, 900, 3000][..])).prop_map(|(notes, blanks)| {
        let blanks = (0..blanks).map(|number| Note::new(format!("{number}b.md"), ""));
        let notes = notes.into_iter().enumerate();
        let notes = notes.map(|(at, (tags, hints))| {
            Note::new(format!("{}.md", at * 71), "").with_tags(tags).with_hints(hints)
        });
        notes.chain(blanks).collect()
    })
}

fn query() -> impl Strategy<Value = Plain> {
    let term = prop_oneof![
        4 => select(TAGS).prop_map(String::from),
        4 => phrase(3).prop_filter("not blank", |term| !term.trim().is_empty()),
        1 => select(&["alias", "p/*"][..]).prop_map(String::from),
    ];
    let term = (term, prop::bool::weighted(0.2));
    let terms =
        prop_oneof![prop::collection::vec(term.clone(), 1..3), prop::collection::vec(term, 3..7)];
    (terms, any::<bool>(), 0..6_usize).prop_map(|(mut terms, needs_all, limit)| {
        terms[0].1 = false;
        Plain { terms, needs_all, limit }
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_path_follows_the_plain_rule(notes in notes(), queries in prop::collection::vec(query(), 10)) {
        let built = Index::builder().notes(notes.clone()).alias("alias", "ab").build().unwrap();
        let file = Memory::new().with("index.md", built.to_markdown());
        let prepared = Index::load(file.clone(), &Options::new()).unwrap();
        prepared.prepare();
        for query in queries {
            let expected = query.answer(&notes);
            prop_assert_eq!(&listed(built.find(query.query()).unwrap()), &expected, "scanned");
            prop_assert_eq!(&listed(prepared.find(query.query()).unwrap()), &expected, "indexed");
            let resolved = prepared.prepare_query(query.query()).unwrap();
            prop_assert_eq!(&listed(resolved.run()), &expected, "prepared");
            prop_assert_eq!(&listed(resolved.run()), &expected, "run again");
            let once = Index::find_once(file.clone(), &Options::new(), query.query()).unwrap();
            prop_assert_eq!(once.to_string(), prepared.find(query.query()).unwrap().to_string());
            prop_assert_eq!(&listed(once), &expected, "once");
        }
    }
}
