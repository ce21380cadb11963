//! Reading what a page embeds or includes as if it stood there.

use std::sync::Arc;

use plaintext::{Warning, path};

use super::Lead;
use crate::pages::{Include, Page};
use crate::store::PageStore;

/// How many includes of one page are tried, and how deep.
const TRIED: usize = 3;
const MAX_DEPTH: usize = 4;

pub(crate) struct Follower<'a> {
    pub(crate) store: &'a PageStore,
    /// How many more pages may be opened.
    pub(crate) opens_left: usize,
    /// Scores included text, given the lead that includes it.
    pub(crate) score: &'a mut dyn FnMut(&Lead, Arc<Page>) -> Lead,
    pub(crate) warnings: &'a mut Vec<Warning>,
}

impl Follower<'_> {
    /// Text that `host` includes, if it answers better than its own. The lead has the path and lines of
    /// the page that holds the text, and the title and headings of `host`.
    pub(crate) fn better_than(&mut self, host: &Lead) -> Option<Lead> {
        let found = self.follow(host, &mut Vec::new()).filter(|lead| lead.best > host.best)?;
        Some(Lead { score: found.score.max(host.score), ..found })
    }

    /// `through` holds the includes that led here, each as its file and line.
    fn follow(&mut self, host: &Lead, through: &mut Vec<(String, usize)>) -> Option<Lead> {
        let mut best: Option<Lead> = None;
        for (sentence, include) in most_relevant(host) {
            let place = (host.page.path().to_owned(), include.line);
            if through.contains(&place) {
                self.warn(
                    "include-loop",
                    &place,
                    "it includes itself; remove the include that closes the loop",
                );
                continue;
            }
            if through.len() == MAX_DEPTH {
                self.warn(
                    "include-too-deep",
                    &place,
                    &format!("includes are followed {MAX_DEPTH} deep"),
                );
                continue;
            }
            let Some(page) = self.open(&host.page, sentence, include, &place) else { continue };
            let lead = (self.score)(host, Arc::new(page));
            through.push(place);
            let deeper = self.follow(&lead, through);
            through.pop();
            best = [best, Some(lead), deeper]
                .into_iter()
                .flatten()
                .reduce(|a, b| if b.best > a.best { b } else { a });
        }
        best
    }

    fn open(
        &mut self,
        host: &Page,
        sentence: usize,
        include: &Include,
        place: &(String, usize),
    ) -> Option<Page> {
        let target = &include.target;
        let resolve = |target: &str| self.store.resolve_file(host.path(), target);
        let file = match target.is_empty() {
            true => self.store.files().position(host.path()),
            false => resolve(&format!("./{target}")).or_else(|| resolve(target)),
        };
        self.opens_left = self.opens_left.checked_sub(file.is_some().into())?;
        let page = file.and_then(|file| self.store.read_page(file, &mut Vec::new()));
        let shown = page.and_then(|page| page.shown_in(host, sentence, include));
        // Code and pictures are included all the time, and nobody expects them to be searched.
        if shown.is_none() && (path::is_page(target) || !path::file_name(target).contains('.')) {
            let message = format!("what it includes of `{target}` is in no page that is searched");
            self.warn("include-not-followed", place, &message);
        }
        shown
    }

    fn warn(&mut self, code: &'static str, (path, line): &(String, usize), message: &str) {
        let warning = Warning::new(code, path, message).at_line(*line);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// The includes with most of the question's words in their sentence and the headings above it.
fn most_relevant(host: &Lead) -> Vec<(usize, &Include)> {
    let layout = host.page.layout();
    let mut includes: Vec<_> = host.page.includes().collect();
    if includes.len() > TRIED {
        let mut hits = vec![0_u32; layout.sentences.len()];
        host.coverage.marks.iter().for_each(|mark| hits[mark.sentence as usize] += 1);
        includes.sort_by_cached_key(|(sentence, _)| {
            std::cmp::Reverse(layout.with_parents(*sentence).map(|at| hits[at]).sum::<u32>())
        });
        includes.truncate(TRIED);
    }
    includes
}
