//! A candidate's clues as evidence that a person can read.

use foldhash::HashMap;

use super::corpus::Corpus;
use super::features::{Clue, Label, Origin, rounded};
use super::query::Term;
use crate::ranking::declared::Item;
use crate::{Evidence, EvidenceKind as Kind, Repo};

/// A report's body matches hundreds of words, of which a few carry the score.
const MOST_EVIDENCE: usize = 12;

pub(super) struct Explainer<'a> {
    pub(super) repos: &'a [Repo],
    pub(super) corpus: &'a Corpus,
    pub(super) terms: &'a [Term],
    pub(super) labels: &'a [Label],
    pub(super) weights: &'a [f32],
}

impl Explainer<'_> {
    /// The strongest evidence among one repo's `clues`. `file` is its best file's term and path.
    pub(super) fn evidence(&self, clues: &[Clue], file: Option<(String, String)>) -> Vec<Evidence> {
        let (mut sums, mut places) = (Vec::<(Clue, f32)>::new(), HashMap::default());
        for clue in clues {
            let place = *places.entry(clue.origin).or_insert(sums.len());
            if place == sums.len() {
                sums.push((*clue, 0.0));
            }
            sums[place].1 += self.weights[clue.feature as usize] * clue.value;
        }
        sums.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut all: Vec<Evidence> = Vec::new();
        let is_shown = |(clue, odds): &(Clue, f32)| {
            *odds > 0.0 || (*odds < 0.0 && matches!(clue.origin, Origin::Label(_)))
        };
        for (clue, odds) in sums.into_iter().filter(is_shown) {
            let Some(mut new) = self.describe(clue, file.as_ref()) else { continue };
            new.points = odds.into();
            // A declared value may score in several ways, and is shown once.
            let is_same = |old: &&mut Evidence| {
                new.matched.is_some()
                    && (old.kind, &old.matched, &old.via) == (new.kind, &new.matched, &new.via)
            };
            if let Some(old) = all.iter_mut().find(is_same) {
                old.points += new.points;
            } else if all.len() < MOST_EVIDENCE || new.kind == Kind::Host {
                all.push(new);
            }
        }
        all.iter_mut().for_each(|evidence| evidence.points = rounded(evidence.points, 100.0));
        all
    }

    fn describe(&self, clue: Clue, file: Option<&(String, String)>) -> Option<Evidence> {
        let evidence = |kind, item: Option<Item>, term: &str, via: Option<&str>| match item {
            Some(item) => item.evidence(self.repos, term, via, 0.0),
            None => {
                let (term, via) = (term.to_owned(), via.map(str::to_owned));
                Evidence { kind, term, matched: None, via, points: 0.0 }
            }
        };
        Some(match clue.origin {
            Origin::Unlisted => return None,
            Origin::Profile(at) => {
                let Term { stem, word, via, .. } = &self.terms[at as usize];
                evidence(
                    Kind::Documents,
                    self.corpus.declared_in(stem, clue.repo),
                    word,
                    via.as_deref(),
                )
            }
            Origin::Tickets(at) => {
                let Term { word, via, .. } = &self.terms[at as usize];
                evidence(Kind::Tickets, None, word, via.as_deref())
            }
            Origin::Label(at) => {
                let Label { kind, term, item } = &self.labels[at as usize];
                let name = (*kind == Kind::Name).then_some(Item {
                    repo: clue.repo,
                    kind: *kind,
                    index: 0,
                });
                evidence(*kind, item.or(name), term, None)
            }
            Origin::Source => {
                let (term, path) = file?;
                Evidence { matched: Some(path.clone()), ..evidence(Kind::Source, None, term, None) }
            }
        })
    }
}
