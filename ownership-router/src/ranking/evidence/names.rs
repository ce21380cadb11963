//! The features from how much of each repo's name a report says.
//!
//! A name's words are weighed by their idf among names: `backend` says little about `rbac-backend`.

use code_search::{Location, Report};
use foldhash::{HashMap, HashSet};
use orienteer_search::Bm25;
use orienteer_search::words::{self, Kind};

use super::features::{Clues, Column, Origin};
use super::query::Class;
use super::terms::TERMS;
use super::weights::Feature;
use crate::ranking::declared::Mention;
use crate::ranking::question::Question;
use crate::{EvidenceKind, Repo};

/// What a word counts for when it only shares a stem with one of the name's, or starts or ends it.
const PARTLY: f32 = 0.5;
const SHORTEST_PART: usize = 4;
const LONGEST_WORD: usize = 48;

#[derive(Debug, Default)]
pub(super) struct Names {
    /// For each word in the singular, the repos whose name has it and its share of that name.
    words: HashMap<String, Vec<(u32, f32)>>,
    /// For each name, its words run together, in the singular.
    joined: HashMap<String, Vec<u32>>,
    /// For the stem, start or end of a word, the whole words.
    wholes: HashMap<String, Vec<String>>,
    word_counts: Vec<usize>,
    /// Their logarithms.
    lengths: Vec<f32>,
}

/// A part of a name that a text says.
struct Said {
    repo: u32,
    /// `None` for all of a name of several words, in a row.
    share: Option<f32>,
    /// The first of the text's words that say it.
    word: usize,
}

/// The words of a name or a question, with identifiers in parts.
fn parts(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    words::each(text, |word| {
        if !matches!(word.kind, Kind::Compound | Kind::Pair) && word.text.len() <= LONGEST_WORD {
            parts.push(word.text.to_owned());
        }
    });
    parts
}

impl Names {
    pub(super) fn new(repos: &[Repo]) -> Self {
        let mut names = Self::default();
        for (repo, id) in repos.iter().zip(0..) {
            let parts = parts(&repo.name);
            names.joined.entry(singular(&parts.concat()).to_owned()).or_default().push(id);
            names.word_counts.push(parts.len().max(1));
            names.lengths.push((parts.len().max(1) as f32).ln());
            for part in parts.iter().filter(|part| !words::is_stop_word(part)) {
                let holders = names.words.entry(singular(part).to_owned()).or_default();
                if holders.last().is_none_or(|last| last.0 != id) {
                    holders.push((id, 0.0));
                }
            }
        }
        // Whole numbers, so that the sums do not depend on the order of the map.
        let idf =
            |holders: usize| (Bm25::idf(holders as f32, repos.len() as f32) * 1024.0).ceil() as u32;
        let mut totals = vec![0; repos.len()];
        for holders in names.words.values() {
            holders.iter().for_each(|&(repo, _)| totals[repo as usize] += idf(holders.len()));
        }
        for (word, holders) in &mut names.words {
            let idf = idf(holders.len()) as f32;
            holders.iter_mut().for_each(|held| held.1 = idf / totals[held.0 as usize] as f32);
            for end in ends(word).chain([&*TERMS.stem(word)]) {
                names.wholes.entry(end.to_owned()).or_default().push(word.clone());
            }
        }
        names
    }

    /// Adds the shares of the names in the title and the body. `commonness` is that of a stem, from 0 to 1.
    pub(super) fn add(&self, clues: &mut Clues, report: &Report, commonness: impl Fn(&str) -> f32) {
        use Feature::*;
        for (text, [rare, common, whole]) in [
            (report.title(), [NameInTitle, CommonNameInTitle, WholeNameInTitle]),
            (report.body(), [NameInBody, CommonNameInBody, WholeNameInBody]),
        ] {
            let words = parts(text);
            // For each repo, the share of its name that is said so far, and whether it was in a row.
            let mut so_far: HashMap<u32, (f32, bool)> = HashMap::default();
            let mut by_word: HashMap<usize, (f32, Origin)> = HashMap::default();
            for Said { repo, share, word } in self.said(&words) {
                let (total, is_whole) = so_far.entry(repo).or_default();
                let new = share.unwrap_or(1.0).min(1.0 - *total).max(0.0);
                let is_newly_whole = share.is_none() && !std::mem::replace(is_whole, true);
                if new == 0.0 && !is_newly_whole {
                    continue;
                }
                *total += new;
                let of_word = || match TERMS.stem(&words[word]) {
                    stem if Class::of(&words[word], &stem) == Class::Topical => commonness(&stem),
                    _ => 1.0,
                };
                let first_time = || (of_word(), label(clues, &words[word]));
                let (commonness, origin) = *by_word.entry(word).or_insert_with(first_time);
                let commonness = if share.is_some() { commonness } else { 0.0 };
                clues.add(repo, rare, new * (1.0 - commonness), origin);
                clues.add(repo, common, new * commonness, origin);
                clues.add(repo, whole, is_newly_whole.into(), origin);
            }
        }
        clues.columns.push(Column {
            feature: NameLength,
            values: self.lengths.clone(),
            is_evidence: false,
        });
    }

    /// Adds the names that the title plainly uses as names.
    pub(super) fn add_explicit(
        &self,
        clues: &mut Clues,
        title: &Question<'_>,
        mentions: &[Mention<'_>],
    ) {
        let is_plain = |mention: &Mention<'_>| {
            mention.is_explicit || self.word_counts[mention.item.repo as usize] > 1
        };
        let mut all: Vec<_> =
            mentions.iter().map(|found| (found.item.repo, found.term, is_plain(found))).collect();
        // Deployments glue a suffix to the name, as in `paymentservice` and `payment-svc`.
        for word in
            title.names.iter().filter(|word| mentions.iter().all(|found| found.term != *word))
        {
            let name = ["service", "svc"].iter().find_map(|suffix| word.strip_suffix(suffix));
            all.extend(
                name.into_iter().flat_map(|name| self.called(name)).map(|&repo| (repo, word, true)),
            );
        }
        // In "checkout calls the payment service", the earlier name is one too.
        let place = |term: &str| title.names.as_str().find(term);
        let last = all.iter().filter(|found| found.2).filter_map(|found| place(found.1)).max();
        all.retain(|&(_, term, is_plain)| {
            is_plain || place(term).zip(last).is_some_and(|(own, last)| own < last)
        });
        all.sort_by_key(|found| found.0);
        all.dedup_by_key(|found| found.0);
        for (repo, term, _) in all {
            let origin = label(clues, term);
            clues.add(repo, Feature::ExplicitName, 1.0, origin);
        }
    }

    /// Adds the repo of the innermost frame whose path has a repo's name as a folder.
    pub(super) fn add_frame_folders(&self, clues: &mut Clues, frames: &[Location]) {
        let is_generic = |folder: &str| {
            matches!(folder, "app" | "src" | "lib" | "build" | "home" | "usr" | "var" | "www")
        };
        let paths = frames.iter().filter(|frame| !frame.is_qualified);
        let mut folders = paths.flat_map(|frame| match frame.in_package() {
            Some(folders) => &folders[..folders.len().min(1)],
            None => &frame.folders[..],
        });
        if let Some(folder) =
            folders.find(|folder| !is_generic(folder) && !self.called(folder).is_empty())
        {
            for &repo in self.called(folder) {
                let origin = clues.label(EvidenceKind::Frame, &words::fold(folder), None);
                clues.add(repo, Feature::FrameFolder, 1.0, origin);
            }
        }
    }

    /// The repos with this name, however it is spaced.
    fn called(&self, name: &str) -> &[u32] {
        let joined = parts(name).concat();
        self.joined.get(singular(&joined)).filter(|_| !joined.is_empty()).map_or(&[], Vec::as_slice)
    }

    /// What `words` say of each name. A repo's shares may add up to more than the whole.
    fn said(&self, words: &[String]) -> Vec<Said> {
        let mut said = Vec::new();
        let mut found: Vec<(&str, f32, usize)> = Vec::new();
        let (mut run, mut seen) = (String::new(), HashSet::default());
        for (word, first) in words.iter().enumerate() {
            run.clear();
            // `post processing` names `postprocessing`, and `authbasic` names `auth-basic`.
            for next in words[word..].iter().take(3) {
                run.push_str(next);
                let term = singular(&run);
                found.extend(self.words.get_key_value(term).map(|(key, _)| (&**key, 1.0, word)));
                let repos = self.joined.get(term).into_iter().flatten();
                let repos = repos.filter(|&&repo| self.word_counts[repo as usize] > 1);
                said.extend(repos.map(|&repo| Said { repo, share: None, word }));
            }
            if !seen.insert(first) {
                continue;
            }
            let stem = TERMS.stem(first);
            if !words::is_stop_word(first) && Class::of(first, &stem) == Class::Topical {
                let held = ends(first)
                    .chain([&*stem])
                    .filter_map(|end| Some(self.words.get_key_value(end)?.0));
                let holding = [singular(first), &stem]
                    .into_iter()
                    .filter_map(|end| self.wholes.get(end))
                    .flatten();
                found.extend(held.chain(holding).map(|key| (&**key, PARTLY, word)));
            }
        }
        found.sort_by(|a, b| a.0.cmp(b.0).then(b.1.total_cmp(&a.1)));
        found.dedup_by_key(|found| found.0);
        for (key, part, word) in found {
            let holders = self.words[key].iter();
            said.extend(holders.map(|&(repo, share)| Said {
                repo,
                share: Some(share * part),
                word,
            }));
        }
        said
    }
}

fn label(clues: &mut Clues, term: &str) -> Origin {
    clues.label(EvidenceKind::Name, term, None)
}

/// A form that a noun and its plural share. Stemming would go further, and take `set` for `settings`.
fn singular(word: &str) -> &str {
    let endings = ["ies", "es", "s", "e", "y"].into_iter();
    let mut roots =
        endings.filter(|_| !word.ends_with("ss")).filter_map(|ending| word.strip_suffix(ending));
    roots.find(|root| root.len() >= 3).unwrap_or(word)
}

/// The starts and ends of `word` that are long enough to mean something.
fn ends(word: &str) -> impl Iterator<Item = &str> {
    let cuts = word.char_indices().skip(1).map(|(at, _)| word.split_at(at));
    cuts.flat_map(<[&str; 2]>::from).filter(|end| end.len() >= SHORTEST_PART)
}
