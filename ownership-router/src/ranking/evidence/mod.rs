//! The `evidence` model: each repo's probability of owning a text.
//!
//! A repo's log odds are the sum of a prior, of what its texts say about the question's words, of how
//! much of its name the question says, and of its endpoints and events. A softmax over all repos turns
//! them into probabilities. The weights were fitted by maximum likelihood to the commit subjects of
//! nine public workspaces; `docs/measurements/routing.md` has the method.

mod claims;
mod corpus;
mod lexicon;
mod names;
mod reading;
pub(crate) mod table;
pub(crate) mod terms;

use std::sync::Arc;

use foldhash::HashSet;
use plaintext::words::{self, Kind};

use self::claims::Claim;
use self::corpus::Corpus;
use self::names::{IN_A_ROW, Names, Said};
use self::reading::Reading;
use self::table::Table;
use crate::ranking::declared::{Declared, Item, Match, Mention, Standing};
use crate::ranking::question::Question;
use crate::ranking::routing::first_few;
use crate::{Candidate, Evidence, EvidenceKind, Repo, Verdict};

/// The probability from which the first candidate is called the owner.
const PROBABLY: f64 = 0.75;
/// Log odds for saying all of a repo's name.
const NAME: f32 = 2.6;
/// Log odds for having had tickets at all. How many says little, since work moves from repo to repo.
const ACTIVE: f32 = 0.5;
/// Log odds against each e-fold in the words of a name: `tax-common` is asked about less than `tax`.
const LONG_NAME: f32 = 0.36;

#[derive(Debug)]
pub(crate) struct Model {
    corpus: Corpus,
    names: Names,
    priors: Vec<f32>,
}

/// Everything that one question gives the repos.
struct Case<'a> {
    reading: Reading,
    words: Vec<String>,
    said: Vec<Said>,
    claims: Vec<Claim<'a>>,
}

impl Model {
    pub(crate) fn new(repos: &[Repo], profiles: Arc<Table>, history: Arc<Table>) -> Self {
        let (corpus, names) = (Corpus::new(repos, profiles, history), Names::new(repos));
        let prior = |repo: usize| {
            let tickets = corpus.tickets[repo] as f32;
            ACTIVE * tickets / (tickets + 3.0) - LONG_NAME * (names.word_counts[repo] as f32).ln()
        };
        let priors: Vec<f32> = (0..repos.len()).map(prior).collect();

        Self { corpus, names, priors }
    }

    pub(crate) fn rank(
        &self,
        repos: &[Repo],
        declared: &Declared,
        question: &Question<'_>,
        mentions: &[Mention<'_>],
    ) -> (Verdict, Vec<Candidate>) {
        let matches = declared.matches(question);
        let text = without_parts_of_identifiers(question.text, &matches);
        let reading = Reading::new(&self.corpus, &text, &question.added);
        let mut claims = claims::endpoints(declared, question);
        claims.extend(claims::identifiers(repos, &matches, question, &reading));
        claims.extend(claims::names(&self.names, mentions, &reading));
        if claims.is_empty() && mentions.is_empty() && !reading.is_on_topic(&self.corpus) {
            return (Verdict::None, Vec::new());
        }
        let words = names::parts(&text);
        let mut case = Case { reading, said: self.names.said(&words), words, claims };
        let gains = self.gains(&mut case);
        let candidates: Vec<_> = (self.best(&declared.standings, &gains).into_iter())
            .map(|(repo, score)| {
                Candidate::new(&repos[repo], score, self.explain(repos, &case, repo))
            })
            .collect();
        let verdict = match candidates.first() {
            None => Verdict::None,
            Some(first) if first.score >= PROBABLY => Verdict::Owner,
            Some(_) => Verdict::Ambiguous,
        };
        (verdict, candidates)
    }

    /// The log odds that the question adds to each repo's prior.
    fn gains(&self, case: &mut Case<'_>) -> Vec<f32> {
        let mut gains = vec![0.0f32; self.priors.len()];
        for said in &mut case.said {
            let gain = &mut gains[said.repo as usize];
            let whole = if said.share == IN_A_ROW { IN_A_ROW } else { 1.0 };
            said.share = said.share.min(whole - *gain / NAME).max(0.0);
            *gain += NAME * said.share;
        }
        for (found, odds) in case.reading.uses.iter().zip(&case.reading.odds) {
            gains[found.repo as usize] += odds;
        }
        case.claims.iter().for_each(|claim| gains[claim.item.repo as usize] += claim.odds);
        self.give_leads(&mut gains, &mut case.claims);
        gains
    }

    /// Raises each repo whose claim gives it a lead until it has that lead.
    fn give_leads(&self, gains: &mut [f32], claims: &mut [Claim<'_>]) {
        let Some(lead) = claims.iter().filter_map(|claim| claim.lead).reduce(f32::max) else {
            return;
        };
        claims.iter_mut().for_each(|claim| claim.lead = claim.lead.filter(|&own| own == lead));
        let mut others: Vec<f32> = gains.iter().zip(&self.priors).map(|(a, b)| a + b).collect();
        let mut best = f32::MIN;
        for claim in claims.iter().filter(|claim| claim.lead.is_some()) {
            best = best.max(std::mem::replace(&mut others[claim.item.repo as usize], f32::MIN));
        }
        // All rise alike, so that the other words still choose among them.
        let rise =
            (others.iter().copied().fold(f32::MIN, f32::max) + lead - best).max(f32::EPSILON);
        let mut risen = HashSet::default();
        for claim in claims.iter_mut().filter(|c| c.lead.is_some() && risen.insert(c.item.repo)) {
            claim.odds += rise;
            gains[claim.item.repo as usize] += rise;
        }
    }

    /// The likeliest of the repos that gained anything, with their probabilities.
    fn best(&self, standings: &[Standing], gains: &[f32]) -> Vec<(usize, f64)> {
        let all = gains.iter().zip(&self.priors).map(|(gain, prior)| gain + prior);
        let gained = all.clone().enumerate().filter(|&(repo, _)| gains[repo] > 0.0);
        let best = first_few(gained, |&(repo, odds), &(other, other_odds)| {
            odds > other_odds
                || (odds == other_odds && standings[repo].by_name < standings[other].by_name)
        });
        let Some(&(_, top)) = best.first() else { return Vec::new() };
        let relative = |odds: f32| f64::from((odds - top).exp());
        let mass: f64 = all.map(relative).sum();
        let probability = |odds| rounded(relative(odds) / mass, 1e4).max(1e-4);
        best.into_iter().map(|(repo, odds)| (repo, probability(odds))).collect()
    }

    fn explain(&self, repos: &[Repo], case: &Case<'_>, repo: usize) -> Vec<Evidence> {
        let (id, points) = (repo as u32, |odds: f32| rounded(odds.into(), 100.0));
        let mut evidence = Vec::new();
        // A name scores in up to three ways, and is shown once.
        let mut name: Option<(&str, f32)> = None;
        let mut add = |source, term, via: Option<&str>, odds| match source {
            Ok(Item { kind: EvidenceKind::Name, .. }) if via.is_none() => {
                name.get_or_insert((term, 0.0)).1 += odds;
            }
            Ok(item) => evidence.push(Item::evidence(item, repos, term, via, points(odds))),
            Err(kind) => {
                let (term, via) = (term.to_owned(), via.map(str::to_owned));
                evidence.push(Evidence { kind, term, matched: None, via, points: points(odds) });
            }
        };
        let name_item = Item { repo: id, kind: EvidenceKind::Name, index: 0 };
        for claim in case.claims.iter().filter(|claim| claim.item.repo == id) {
            add(Ok(claim.item), claim.term, None, claim.odds);
        }
        for said in case.said.iter().filter(|said| said.repo == id) {
            add(Ok(name_item), &case.words[said.word], None, NAME * said.share);
        }
        let Reading { terms, uses, odds } = &case.reading;
        for term in terms {
            if let Some(at) = term.uses.clone().find(|&at| uses[at].repo == id) {
                add(
                    self.corpus.source(&term.stem, &uses[at]),
                    &term.word,
                    term.via.as_deref(),
                    odds[at],
                );
            }
        }
        evidence
            .extend(name.map(|(term, odds)| name_item.evidence(repos, term, None, points(odds))));
        evidence
    }
}

/// `text` with each declared identifier as one word: the claim `userId` is not about `users`.
fn without_parts_of_identifiers(text: &str, matches: &[Match<'_>]) -> String {
    let is_identifier =
        |found: &&Match<'_>| found.items.iter().any(|item| claims::is_identifier(item.kind));
    let identifiers: HashSet<&str> =
        matches.iter().filter(is_identifier).map(|found| found.term).collect();
    let (mut result, mut copied) = (String::new(), 0);
    if !identifiers.is_empty() {
        words::each(text, |word| {
            if word.kind == Kind::Compound && identifiers.contains(word.text) {
                result.extend([
                    &text[copied..word.range.start],
                    &word.text.replace(['.', '-', '_'], ""),
                ]);
                copied = word.range.end;
            }
        });
    }
    result + &text[copied..]
}

/// Rounding keeps the last bits of a system's `exp` and `ln` out of the results.
fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps
}
