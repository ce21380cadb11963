//! The files that go with some others: by history, by name, by folder and by what they use.

use foldhash::HashMap;
use orienteer_search::index::Damaged;
use orienteer_search::model::softmax;
use orienteer_search::{Analyzer, Bm25};
use plaintext::kinds::{self, FileKind, Role};
use plaintext::path;

use super::exact::raise;
use crate::files::fields::{self, NAME, PATH, TEXT};
use crate::history::recency;
use crate::snapshot::Snapshot;
use crate::weights::{BIAS, RelatedFeatures};

/// The most that are weighed against each other.
const CANDIDATES: usize = 40;

/// A file usually changes with a subject if it did in this share of its commits, and this often.
const USUAL: (f32, u32) = (0.5, 3);

/// Any file changes with a busy one in this share of its commits.
const BY_CHANCE: f32 = 0.1;
/// The merit of a link that is no reason by itself.
const WEAK: f32 = 0.05;

/// How one file goes with the subjects.
#[derive(Default)]
pub(crate) struct Relation {
    pub(crate) doc: u32,
    pub(crate) features: RelatedFeatures,
    pub(crate) probability: f32,
    /// The link that tells a reader most, and its merit.
    link: Option<(f32, Link)>,
    /// The subject with which it changed most often for that subject: the share, the subject and the commits.
    together: Option<(f32, u32, u32)>,
}

enum Link {
    SameName(u32),
    /// With this file, in so many commits.
    Together(u32, u32),
    Uses(String),
    Beside(u32),
}

pub(crate) struct Relations<'a> {
    snapshot: &'a Snapshot,
    all: HashMap<u32, Relation>,
}

impl<'a> Relations<'a> {
    /// What goes with `subjects` and with the `names` that they define. Each has a weight up to 1.
    pub(crate) fn find(
        snapshot: &'a Snapshot,
        subjects: &[(u32, f32)],
        names: &[(&str, f32)],
    ) -> Result<Self, Damaged> {
        let mut relations = Self { snapshot, all: HashMap::default() };
        relations.add_history(subjects);
        for &(subject, weight) in subjects {
            relations.add_paths(subject, weight)?;
        }
        let files = &snapshot.files;
        let named = subjects
            .iter()
            .filter(|(doc, _)| files.traits[*doc as usize].kind != Some(FileKind::Document));
        let modules = named.map(|(doc, weight)| (fields::module_name(files.path(*doc)), *weight));
        relations.add_uses(&Vec::from_iter(modules), |it| &mut it.names_it)?;
        relations.add_uses(names, |it| &mut it.uses)?;
        Ok(relations)
    }

    pub(crate) fn of(&mut self, doc: u32) -> &mut Relation {
        self.all.entry(doc).or_insert_with(|| Relation { doc, ..Relation::default() })
    }

    fn add_history(&mut self, subjects: &[(u32, f32)]) {
        let history = &self.snapshot.history;
        for &(subject, weight) in subjects {
            // For each other file: the commits with both, and their sums by recency and by smallness.
            let mut pairs = HashMap::<u32, (u32, f32, f32)>::default();
            // The oldest commit may be the one that added everything.
            for commit in (0..history.len().saturating_sub(1))
                .filter(|&it| history.docs(it).contains(&subject))
            {
                let docs = history.docs(commit);
                for &doc in docs.iter().filter(|doc| **doc != subject) {
                    let (count, recent, small) = pairs.entry(doc).or_default();
                    *count += 1;
                    *recent += recency(commit);
                    *small += 1.0 / (docs.len() - 1) as f32;
                }
            }
            let (changes, lately) = history.activity[subject as usize];
            for (doc, (count, recent, small)) in pairs {
                let (share, relation) = (count as f32 / (changes + 1) as f32, self.of(doc));
                let features = &mut relation.features;
                features.together += weight * (count as f32).ln_1p();
                features.together_share += weight * share.sqrt();
                features.together_lately += weight * (recent / (lately + 0.5)).sqrt();
                features.together_alone += weight * (small / (changes + 1) as f32).sqrt();
                features.together_back +=
                    weight * (count as f32 / (history.activity[doc as usize].0 + 1) as f32).sqrt();
                if relation.together.is_none_or(|(most, ..)| share > most) {
                    relation.together = Some((share, subject, count));
                }
                let merit = if is_habit(share, count) { 0.4 + share } else { WEAK };
                relation.link(weight * merit, || Link::Together(subject, count));
            }
        }
    }

    fn add_paths(&mut self, subject: u32, weight: f32) -> Result<(), Damaged> {
        let files = &self.snapshot.files;
        let (file, name) = (files.path(subject), fields::module_name(files.path(subject)));
        let namesakes =
            files.postings(NAME, &[fields::key(name), fields::test_key(name)])?.concat();
        for posting in &namesakes {
            let (value, relation) =
                (weight / (namesakes.len() as f32).powf(0.25), self.of(posting.doc));
            relation.features.same_name += value;
            relation.link(2.0 * value, || Link::SameName(subject));
        }
        for (text, is_name) in [(name, true), (path::parent(file), false)] {
            let mut shares = HashMap::<u32, f32>::default();
            let postings =
                files.postings(PATH, &Analyzer::Code.terms(&text.replace(['.', '-'], " ")))?;
            let idf = |holders: usize| Bm25::idf(holders as f32, files.len() as f32);
            let total: f32 = postings.iter().map(|all| idf(all.len())).sum();
            // A word that a large part of the paths have, such as `src`, links nothing.
            for holders in postings.iter().filter(|all| all.len() <= 20 + files.len() / 8) {
                holders.iter().for_each(|it| {
                    *shares.entry(it.doc).or_default() += idf(holders.len()) / total
                });
            }
            for (doc, share) in shares {
                let is_beside = path::parent(files.path(doc)) == path::parent(file);
                let relation = self.of(doc);
                let features = &mut relation.features;
                *if is_name { &mut features.like_name } else { &mut features.like_folder } +=
                    weight * share;
                raise(&mut features.same_folder, if is_beside { weight } else { 0.0 });
                relation.link(WEAK * weight * share, || Link::Beside(subject));
            }
        }
        Ok(())
    }

    fn add_uses(
        &mut self,
        names: &[(&str, f32)],
        feature: fn(&mut RelatedFeatures) -> &mut f32,
    ) -> Result<(), Damaged> {
        let files = &self.snapshot.files;
        let stems =
            names.iter().map(|(name, _)| Analyzer::Code.stem(&fields::key(name)).into_owned());
        for ((name, weight), holders) in
            names.iter().zip(files.postings(TEXT, &Vec::from_iter(stems))?)
        {
            let rarity = 1.0 / (holders.len() as f32).sqrt();
            for posting in holders.iter().filter(|_| holders.len() <= 500) {
                let relation = self.of(posting.doc);
                let value = weight * rarity * 2.0 * Bm25::saturate(posting.count as f32, 2.0);
                *feature(&mut relation.features) += value;
                relation.link(value, || Link::Uses((*name).to_owned()));
            }
        }
        Ok(())
    }

    /// Those that are `wanted`, best first.
    pub(crate) fn rank(
        self,
        wanted: impl Fn(u32) -> bool,
        weights: &RelatedFeatures,
    ) -> Vec<Relation> {
        let Snapshot { files, history, .. } = self.snapshot;
        let is_wanted =
            |it: &Relation| wanted(it.doc) && !files.traits[it.doc as usize].is_generated;
        let mut all = Vec::from_iter(self.all.into_values().filter(is_wanted));
        for Relation { doc, features, probability, .. } in &mut all {
            let (traits, (changes, recent)) =
                (files.traits[*doc as usize], history.activity[*doc as usize]);
            *features = RelatedFeatures {
                uses: features.uses.ln_1p(),
                length: files.relative_length(*doc),
                changes: (changes as f32).ln_1p(),
                recent: recent.ln_1p(),
                is_named_as_test: kinds::tested_name(files.path(*doc)).is_some().into(),
                is_aside: (!matches!(traits.role, Role::Product | Role::Test)
                    || traits.is_vendored)
                    .into(),
                is_code: (traits.kind == Some(FileKind::Code)).into(),
                bias: BIAS,
                ..*features
            };
            *probability = features.dot(weights);
        }
        all.sort_by(|a, b| b.probability.total_cmp(&a.probability).then(a.doc.cmp(&b.doc)));
        all.truncate(CANDIDATES);
        let mut probabilities = Vec::from_iter(all.iter().map(|it| it.probability));
        softmax(&mut probabilities, 1);
        all.iter_mut()
            .zip(probabilities)
            .for_each(|(it, probability)| it.probability = probability);
        all
    }
}

fn is_habit(share: f32, commits: u32) -> bool {
    commits > 1 && share >= BY_CHANCE
}

impl Relation {
    fn link(&mut self, merit: f32, link: impl FnOnce() -> Link) {
        if self.link.as_ref().is_none_or(|(old, _)| merit > *old) {
            self.link = Some((merit, link()));
        }
    }

    /// Whether it has changed with a subject more often than by chance.
    pub(crate) fn has_changed_with_one(&self) -> bool {
        self.together.is_some_and(|(share, _, count)| is_habit(share, count))
    }

    /// As a companion, which has changed with a subject or is its twin, such as a header.
    pub(crate) fn into_companion(mut self) -> Option<Self> {
        if let Some((share, subject, count)) = self.together {
            self.link = Some((1.0, Link::Together(subject, count)));
            // The labels name only source, so the model underrates a schema or a changelog.
            raise(
                &mut self.probability,
                if share >= USUAL.0 && count >= USUAL.1 { share } else { 0.0 },
            );
        }
        (self.together.is_some() || self.features.same_name > 0.0).then_some(self)
    }

    /// Why it goes with the subjects, and whether that says more than a likeness of paths.
    pub(crate) fn why(&self, snapshot: &Snapshot) -> Option<(String, bool)> {
        let name = |doc: &u32| path::file_name(snapshot.files.path(*doc));
        let (merit, link) = self.link.as_ref()?;
        let why = match link {
            Link::SameName(doc) => format!("named after {}", name(doc)),
            Link::Together(doc, count) => {
                let changes = snapshot.history.activity[*doc as usize].0;
                format!(
                    "changed in {count} of the {} of {}",
                    plaintext::count(changes as usize, "commit"),
                    name(doc)
                )
            }
            Link::Uses(name) => format!("has `{name}`"),
            Link::Beside(doc) => format!("its path is like that of {}", name(doc)),
        };
        Some((why, *merit > WEAK))
    }
}
