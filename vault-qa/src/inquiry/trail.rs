//! Leads from the index, its hubs and file names alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use plaintext::{Warning, path};

use super::{Promise, Step, has_own_content};
use crate::pages::files::ENTRY_FILES;
use crate::pages::{Page, name_of};
use crate::question::Query;
use crate::ranking::{Follower, Lead, Margins, Scratch, TermStats};
use crate::store::PageStore;
use crate::terms::{Count, Matcher};
use crate::{Budget, Stage};

#[derive(Clone, Debug)]
pub(super) struct Trail {
    /// How many more files may be opened. A file that turns out to hold nothing counts too.
    opens_left: usize,
    entry_files_tried: usize,
    /// How well each file's name fits the question.
    names: Vec<f32>,
    /// The files that links have led to, and how well what the links say fits.
    known: BTreeMap<usize, f32>,
    opened: Vec<usize>,
}

/// The share of the question that the bridge or hot page must hold to be worth a judge's time.
const MENTION: f32 = 0.4;
/// A file whose name holds this share of the question is likely to say more than they do.
const NAMED: f32 = 0.15;
const ASSUMED_INFORMATION: f32 = 1.3;

impl Trail {
    pub(super) fn new(store: &PageStore, query: &Query, budget: Budget) -> (TermStats, Self) {
        let matcher = Matcher::new(&query.probes);
        let held: Vec<_> =
            store.paths().iter().map(|path| matcher.probes_in(name_of(path))).collect();
        let mut counts = vec![Vec::new(); query.probes.len()];
        for (probes, file) in held.iter().zip(0..) {
            probes
                .iter()
                .for_each(|&probe| counts[probe].push(Count { file, count: 1, in_label: true }));
        }
        let mut stats = TermStats::new(query, &counts, &vec![1; held.len()]);
        // That no file is named after a word does not show that the vault lacks it.
        stats.is_missing.fill(false);
        // Nor that the word is rare, so what the question tells is taken to be little.
        stats.information = stats.information.min(ASSUMED_INFORMATION);
        let names: Vec<f32> = held.iter().map(|probes| stats.share_of(query, probes)).collect();
        let specs = store.files().specs().iter().filter(|_| query.is_about_requirements);
        let known = specs.map(|&spec| (spec, names[spec])).collect();
        (
            stats,
            Self {
                opens_left: budget.reads,
                entry_files_tried: 0,
                names,
                known,
                opened: Vec::new(),
            },
        )
    }

    pub(super) fn next(
        &mut self,
        store: &PageStore,
        query: &Query,
        stats: &TermStats,
        left: Budget,
        warnings: &mut Vec<Warning>,
    ) -> Option<Step> {
        let matcher = Matcher::new(&query.probes);
        while self.opens_left > 0 {
            let file = self.choose(store, left)?;
            self.opens_left -= 1;
            self.opened.push(file);
            let Some(page) = store.read_page(file, warnings) else { continue };
            let stage = page.stage();
            if !has_own_content(stage) {
                self.learn_links(store, &page, &matcher, query, stats);
            }
            let lead_of = |page: Arc<Page>| {
                let hits = matcher.hits(page.body(), page.label());
                Lead::new(page, &hits, 0.0, query, stats, &mut Scratch::default())
            };
            let mut lead = lead_of(page);
            if matches!(stage, Stage::Wiki | Stage::Doc | Stage::Spec) {
                let score = &mut |_: &Lead, page| lead_of(page);
                let mut follower = Follower { store, opens_left: self.opens_left, score, warnings };
                lead = follower.better_than(&lead).unwrap_or(lead);
                self.opens_left = follower.opens_left;
                self.opened
                    .extend(store.files().position(lead.page.path()).filter(|at| *at != file));
            }
            let (floor, part) = match stage {
                Stage::Bridge | Stage::Hot => (MENTION, 0.12),
                Stage::Index | Stage::Hub => (0.0, 0.08),
                _ => (0.0, if self.opens_left == 0 { 1.0 } else { 0.6 }),
            };
            if lead.score > floor {
                let rivals = self.ranked(store).into_iter().filter(|(other, _)| *other != file);
                let rival = rivals.map(|(_, fit)| fit).next().unwrap_or(0.0);
                let is_named_elsewhere = || self.names.iter().any(|fit| *fit >= NAMED);
                let (fit, rival) = match stage {
                    Stage::Bridge | Stage::Hot => (lead.best, is_named_elsewhere().into()),
                    _ => (self.known.get(&file).copied().unwrap_or(0.0), rival),
                };
                let margins = Margins::unranked(fit, rival);
                return Some(Step {
                    lead,
                    margins,
                    part,
                    is_page: matches!(stage, Stage::Wiki | Stage::Doc),
                });
            }
        }
        None
    }

    fn choose(&mut self, store: &PageStore, left: Budget) -> Option<usize> {
        while let Some(entry) = ENTRY_FILES.get(self.entry_files_tried) {
            self.entry_files_tried += 1;
            if let Some(file) = store.files().position(entry) {
                return Some(file);
            }
        }
        let stage = |file: usize| Stage::of(&store.paths()[file]);
        let can_follow = |&(&file, &fit): &(&usize, &f32)| {
            !self.opened.contains(&file)
                && match stage(file) {
                    // With nothing else to go by, a hub is still worth a look.
                    Stage::Hub => self.opens_left > 1 && left.pages > 0,
                    Stage::Wiki | Stage::Doc => fit > 0.0 && left.pages > 0,
                    _ => fit > 0.0,
                }
        };
        // Of hubs that promise the same, the deepest is nearest to the page.
        let depth = |file: usize| store.paths()[file].matches('/').count();
        let best = self.known.iter().filter(can_follow).max_by(|a, b| {
            a.1.total_cmp(b.1).then(depth(*a.0).cmp(&depth(*b.0))).then(b.0.cmp(a.0))
        });
        best.map(|(file, _)| *file)
    }

    fn learn_links(
        &mut self,
        store: &PageStore,
        page: &Page,
        matcher: &Matcher<'_>,
        query: &Query,
        stats: &TermStats,
    ) {
        let is_hub = |file: &usize| Stage::of(&store.paths()[*file]) == Stage::Hub;
        let below = |hub: usize| store.files().below(path::parent(&store.paths()[hub]));
        for entry in page.link_entries(|target| store.resolve_file(page.path(), target)) {
            let said =
                format!("{} {}", &page.body()[entry.text], name_of(&store.paths()[entry.file]));
            let fit = stats.share_of(query, &matcher.probes_in(&said));
            if is_hub(&entry.file) && !self.known.contains_key(&entry.file) {
                // Going straight to a nested hub leaves a read for the page that it lists.
                for hub in below(entry.file).filter(is_hub) {
                    let best_below = self.names[below(hub)].iter().copied().fold(0.0, f32::max);
                    // It promises just less than that name, so a direct link to the page wins.
                    self.known.insert(hub, best_below.next_down().max(0.0));
                }
            }
            let known = self.known.entry(entry.file).or_default();
            *known = known.max(fit);
        }
    }

    /// The known pages that fit at all, best first.
    fn ranked(&self, store: &PageStore) -> Vec<(usize, f32)> {
        let is_lead = |(file, fit): &(usize, f32)| {
            *fit > 0.0 && has_own_content(Stage::of(&store.paths()[*file]))
        };
        let mut ranked: Vec<_> =
            self.known.iter().map(|(file, fit)| (*file, *fit)).filter(is_lead).collect();
        ranked.sort_by(|a, b| {
            b.1.total_cmp(&a.1).then(self.opened.contains(&b.0).cmp(&self.opened.contains(&a.0)))
        });
        ranked
    }

    /// The best paths, each with whether it is worth reading. Before the index, those opened.
    pub(super) fn leads(&self, store: &PageStore, most: usize) -> Vec<(String, Promise)> {
        let mut files: Vec<usize> = self.ranked(store).into_iter().map(|(file, _)| file).collect();
        if self.entry_files_tried < ENTRY_FILES.len() {
            files = self.opened.iter().rev().copied().collect();
        }
        files
            .into_iter()
            .take(most)
            .map(|file| {
                (
                    store.paths()[file].clone(),
                    if self.opened.contains(&file) { Promise::Little } else { Promise::Fair },
                )
            })
            .collect()
    }
}
