//! The distinct terms of a report, each with how much it counts.

use code_search::Report;
use foldhash::HashMap;
use orienteer_search::everyday;
use orienteer_search::words::{self, Kind};

use super::terms::TERMS;
use crate::ranking::question::Added;

/// What the words that say little count for.
const FRAMING: f32 = 0.25;
const EVERYDAY: f32 = 0.6;
/// What a term from the synonym tables counts for, if the workspace knows the word that added it.
const SYNONYM: f32 = 0.15;
/// The same, if it does not.
const SYNONYM_OF_UNKNOWN: f32 = 0.6;

/// How much a word says about who owns a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Framing,
    Everyday,
    Topical,
}

impl Class {
    pub(super) fn of(word: &str, stem: &str) -> Self {
        match everyday::class(word, stem) {
            everyday::Class::Framing => Self::Framing,
            everyday::Class::Filler | everyday::Class::Everyday => Self::Everyday,
            everyday::Class::Boilerplate | everyday::Class::Topical => Self::Topical,
        }
    }
}

#[derive(Debug)]
pub(super) struct Term {
    pub(super) stem: String,
    /// As the report or the synonym tables have it, folded.
    pub(super) word: String,
    /// For a synonym, the word that added it.
    pub(super) via: Option<String>,
    pub(super) kind: Kind,
    pub(super) class: Class,
    pub(super) count: u32,
    pub(super) is_in_title: bool,
    /// From 0 to 1.
    pub(super) weight: f32,
}

pub(super) fn terms(report: &Report, added: &[Added<'_>]) -> Vec<Term> {
    let (mut all, mut places) = (Vec::<Term>::new(), HashMap::<String, usize>::default());
    let title = words::fold(report.title());
    let own = [(report.title(), None, true), (report.body(), None, false)];
    let synonyms =
        added.iter().map(|added| (added.term, Some(&added.by), title.contains(&added.by)));
    for (text, via, is_in_title) in own.into_iter().chain(synonyms) {
        let mut add = |word: &str, kind, written: &str| {
            let stem = TERMS.stem(word);
            if let Some(&place) = places.get(&*stem) {
                all[place].count += u32::from(via.is_none());
                return;
            }
            places.insert(stem.to_string(), all.len());
            let word = words::fold(written).into_owned();
            let class = Class::of(&word, &stem);
            let weight = match class {
                _ if via.is_some() => SYNONYM,
                Class::Topical if kind != Kind::Character => 1.0,
                Class::Everyday => EVERYDAY,
                _ => FRAMING,
            };
            let (stem, via) = (stem.into_owned(), via.cloned());
            all.push(Term { stem, word, via, kind, class, count: 1, is_in_title, weight });
        };
        TERMS.each_code_word(text, |word, kind, range| add(word, kind, &text[range]));
        // Profiles also hold dotted names whole, such as `order.created`.
        TERMS.each_word(text, |word, kind, range| {
            if text[range.clone()].contains(['.', '-']) {
                add(word, kind, &text[range]);
            }
        });
    }
    all
}

/// Lets synonyms stand in for the words that the workspace does not know.
pub(super) fn promote_synonyms(terms: &mut [Term], is_known: impl Fn(usize) -> bool) {
    let is_unknown = |word: &str| {
        terms.iter().position(|term| term.word == word).is_some_and(|at| !is_known(at))
    };
    let replaces =
        |term: &Term| term.via.as_ref().is_some_and(|via| via.split(' ').any(is_unknown));
    let promoted: Vec<bool> = terms.iter().map(replaces).collect();
    for (term, _) in terms.iter_mut().zip(promoted).filter(|(_, promoted)| *promoted) {
        term.weight = SYNONYM_OF_UNKNOWN;
    }
}
