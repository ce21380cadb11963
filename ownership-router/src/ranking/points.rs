//! The `points` model: fixed points for each kind of match with the registry.

use std::cmp::Ordering;

use foldhash::{HashMap, HashSet};

use crate::ranking::declared::{Declared, Item, Keywords, Mention};
use crate::ranking::question::Question;
use crate::ranking::routing::first_few;
use crate::registry::tokens::is_stop_word;
use crate::{Candidate, EvidenceKind as Kind, Repo, Verdict};

/// The lead that makes the first candidate the owner.
pub(crate) const CLEAR_LEAD: u64 = 2;

pub(crate) struct Points<'a> {
    pub(crate) repos: &'a [Repo],
    pub(crate) declared: &'a Declared,
    pub(crate) keywords: &'a Keywords,
    pub(crate) divide_only_owns: bool,
}

/// What each repo has scored so far, and why.
struct Sheet<'a> {
    /// Each term, with the word that added it if one did.
    terms: Vec<(&'a str, Option<&'a str>)>,
    /// Each match that scored, with its place in `terms`.
    hits: Vec<(Item, u32)>,
    /// One for each repo that matched.
    tallies: Vec<Tally>,
    /// For every repo, one more than the place of its tally, or 0.
    places: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    repo: usize,
    from_owns: u32,
    from_others: u32,
    /// The fewest repos that own a keyword which it matched.
    rarest: u32,
    /// The kinds that have scored for the latest term, which is the `term`th.
    kinds: u32,
    term: u32,
}

/// A score as a fraction, so that ties and the lead are exact.
#[derive(Clone, Copy)]
struct Score {
    sum: u64,
    divisor: u64,
}

fn points(kind: Kind) -> u32 {
    match kind {
        Kind::Name => 5,
        Kind::Endpoint | Kind::ErrorCode => 4,
        Kind::Owns | Kind::Emits | Kind::Consumes | Kind::Claim => 3,
        Kind::Team | Kind::EnvVar => 2,
        Kind::OwnsPartial | Kind::Language | Kind::Framework => 1,
        Kind::FeatureFlag | Kind::Table | Kind::CacheKey | Kind::Documents | Kind::Tickets => 0,
        Kind::Source | Kind::Frame | Kind::Host => 0,
    }
}

impl Points<'_> {
    pub(crate) fn rank(
        &self,
        question: &Question<'_>,
        mentions: &[Mention<'_>],
    ) -> (Verdict, Vec<Candidate>) {
        let sheet = self.fill_sheet(question, mentions);
        let scores = sheet.tallies.iter().map(|tally| (tally, self.score(tally)));
        let best = first_few(scores, |(tally, score), (other, other_score)| {
            let tie = |tally: &Tally| (tally.rarest, self.declared.standings[tally.repo].by_name);
            other_score.compare(*score).then_with(|| tie(tally).cmp(&tie(other))).is_lt()
        });
        let verdict = match best[..] {
            [] => Verdict::None,
            [(_, first), (_, second), ..] if first.compare(second.plus(CLEAR_LEAD)).is_lt() => {
                Verdict::Ambiguous
            }
            _ => Verdict::Owner,
        };
        let candidate = |(&Tally { repo, .. }, score): (&Tally, Score)| {
            let hits = sheet.hits.iter().filter(|(item, _)| item.repo as usize == repo);
            let evidence = hits.map(|&(item, term)| {
                let (term, via) = sheet.terms[term as usize];
                item.evidence(self.repos, term, via, points(item.kind).into())
            });
            let score = score.sum as f64 / score.divisor as f64;
            Candidate::new(&self.repos[repo], score, evidence.collect())
        };
        (verdict, best.into_iter().map(candidate).collect())
    }

    fn fill_sheet<'a>(&'a self, question: &'a Question<'_>, mentions: &[Mention<'a>]) -> Sheet<'a> {
        let places = vec![0; self.repos.len()];
        let mut sheet = Sheet { terms: Vec::new(), hits: Vec::new(), tallies: Vec::new(), places };
        for mention in mentions {
            sheet.terms.push((mention.term, None));
            sheet.add(mention.item, 0);
        }
        self.declared.each_path(question, |path, endpoints| {
            sheet.terms.push((path, None));
            endpoints.iter().for_each(|&(item, _)| sheet.add(item, 0));
        });
        let mut exact: HashMap<&str, Vec<&[Item]>> = HashMap::default();
        for found in self.declared.matches(question) {
            let owners = found.items.iter().filter(|item| item.kind == Kind::Owns).count();
            sheet.terms.push((found.term, found.via));
            found.items.iter().for_each(|&item| sheet.add(item, owners));
            for term in found.term.split(' ').chain([found.term]).filter(|_| owners > 0) {
                exact.entry(term).or_default().push(found.items);
            }
        }
        // "Which repo" is how a question is put, and says nothing about `reports`.
        let mut seen: HashSet<&str> = ["repo", "repos"].into_iter().collect();
        let said = question.words.iter().filter(|word| !is_stop_word(word)).map(|w| (w, None));
        let added = question.added.iter().map(|added| (added.term, Some(&*added.by)));
        for (term, via) in said.chain(added).filter(|(term, _)| seen.insert(term)) {
            let overlapping = self.keywords.overlapping(term);
            if overlapping.is_empty() {
                continue;
            }
            sheet.terms.push((term, via));
            let matched = exact.get(term).into_iter().flatten().copied().flatten();
            for &item in matched.filter(|item| item.kind == Kind::Owns) {
                sheet.is_first(Item { kind: Kind::OwnsPartial, ..item });
            }
            for owners in overlapping {
                owners.iter().for_each(|&item| sheet.add(item, owners.len()));
            }
        }
        sheet
    }

    fn score(&self, tally: &Tally) -> Score {
        let divisor = u64::from(self.declared.standings[tally.repo].keywords.max(2) - 1);
        let others = u64::from(tally.from_others) * if self.divide_only_owns { divisor } else { 1 };
        Score { sum: u64::from(tally.from_owns) + others, divisor }
    }
}

impl Sheet<'_> {
    /// Scores a match of the latest term. `owners` is how many repos own the keyword, if it is one.
    fn add(&mut self, item: Item, owners: usize) {
        if !self.is_first(item) {
            return;
        }
        self.hits.push((item, self.terms.len() as u32 - 1));
        let tally = self.tally(item);
        if matches!(item.kind, Kind::Owns | Kind::OwnsPartial) {
            tally.from_owns += points(item.kind);
            tally.rarest = tally.rarest.min(owners as u32);
        } else {
            tally.from_others += points(item.kind);
        }
    }

    /// Whether the latest term has yet to score for this repo and kind. From now on it has.
    fn is_first(&mut self, item: Item) -> bool {
        let kind = match item.kind {
            Kind::Consumes => Kind::Emits,
            Kind::Framework => Kind::Language,
            kind => kind,
        };
        let (term, tally) = (self.terms.len() as u32, self.tally(item));
        let before = if tally.term == term { tally.kinds } else { 0 };
        (tally.term, tally.kinds) = (term, before | 1 << kind as u32);
        tally.kinds != before
    }

    fn tally(&mut self, item: Item) -> &mut Tally {
        let repo = item.repo as usize;
        if self.places[repo] == 0 {
            self.tallies.push(Tally { repo, rarest: u32::MAX, ..Tally::default() });
            self.places[repo] = self.tallies.len() as u32;
        }
        &mut self.tallies[self.places[repo] as usize - 1]
    }
}

impl Score {
    fn compare(self, other: Self) -> Ordering {
        (self.sum * other.divisor).cmp(&(other.sum * self.divisor))
    }

    fn plus(self, points: u64) -> Self {
        Self { sum: self.sum + points * self.divisor, ..self }
    }
}
