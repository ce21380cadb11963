//! A cache changes how long an answer takes, and nothing else.

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use vault_qa::{Cache, Limits, Memory, Options, ReadOptions, Source, Vault, Warning};

use crate::properties::{PATHS, files, pages, question, text};
use crate::support::{INDEX, Watched, seeded, studio};

struct Cached {
    folder: tempfile::TempDir,
    read: ReadOptions,
}

impl Cached {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { read: ReadOptions::new().cache(Cache::new(folder.path())), folder }
    }

    fn options(&self) -> Options {
        Options::new().preload(false).read(self.read.clone())
    }

    fn load(&self, files: &(impl Source + Clone + 'static)) -> Vault {
        Vault::load(files.clone(), &self.options()).unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        let folders = Cache::new(self.folder.path()).usage().into_iter().map(|usage| usage.folder);
        let entries = folders.flat_map(|folder| fs::read_dir(folder).unwrap());
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        files.sort();
        files
    }

    fn segment(&self) -> PathBuf {
        self.files().into_iter().find(|file| file.to_string_lossy().ends_with(".segment")).unwrap()
    }
}

/// The answer, the warnings about the project, and the codes of those about the cache.
fn outcome(
    vault: &Vault,
    question: &str,
) -> ((serde_json::Value, Vec<Warning>), Vec<&'static str>) {
    let answer = vault.ask(question).unwrap();
    let (of_cache, mut others): (Vec<_>, Vec<_>) = [vault.warnings(), answer.all_warnings()]
        .concat()
        .into_iter()
        .partition(|warning| warning.code.starts_with("cache-"));
    others.sort();
    others.dedup();
    ((serde_json::json!(answer), others), of_cache.iter().map(|warning| warning.code).collect())
}

fn uncached(files: &Memory, question: &str) -> (serde_json::Value, Vec<Warning>) {
    outcome(&Vault::load(files.clone(), &Options::new().preload(false)).unwrap(), question).0
}

#[derive(Clone, Debug)]
enum Event {
    Write(&'static str, String),
    Remove(&'static str),
    Flip(Index, Index),
    Cut(Index, Index),
    Lose(Index),
}

fn event() -> impl Strategy<Value = Event> {
    let unfit = select(&["\0\0\0", "---\ntype: question\n---\nkiln", "---\na: [\n---\nkiln"][..]);
    prop_oneof![
        6 => (select(PATHS), text(60)).prop_map(|(path, text)| Event::Write(path, text)),
        2 => (select(PATHS), unfit).prop_map(|(path, text)| Event::Write(path, text.into())),
        2 => select(PATHS).prop_map(Event::Remove),
        1 => any::<(Index, Index)>().prop_map(|(file, at)| Event::Flip(file, at)),
        1 => any::<(Index, Index)>().prop_map(|(file, at)| Event::Cut(file, at)),
        1 => any::<Index>().prop_map(Event::Lose),
    ]
}

impl Event {
    fn happen(self, files: &Memory, cached: &Cached) {
        let stored = cached.files();
        let alter = |file: Index, at: Index, alter: fn(&mut Vec<u8>, usize)| {
            let mut bytes = fs::read(file.get(&stored)).unwrap();
            if let len @ 1.. = bytes.len() {
                alter(&mut bytes, at.index(len));
                fs::write(file.get(&stored), bytes).unwrap();
            }
        };
        match self {
            Self::Write(path, text) => files.insert(path, text),
            Self::Remove(path) => _ = files.remove(path),
            _ if stored.is_empty() => {}
            Self::Flip(file, at) => alter(file, at, |bytes, at| bytes[at] ^= 1),
            Self::Cut(file, at) => alter(file, at, Vec::truncate),
            Self::Lose(file) => fs::remove_file(file.get(&stored)).unwrap(),
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn cached_and_uncached_answers_are_equal_through_any_edits_and_damage(
        pages in pages(),
        rounds in vec((vec(event(), 0..4), question(), 0..4_usize), 1..8),
    ) {
        let (files, cached) = (files(&pages).with("wiki/kept.md", "kept"), Cached::new());
        let mut running = cached.load(&files);
        for (events, question, at_most) in rounds {
            events.into_iter().for_each(|event| event.happen(&files, &cached));
            let expected = uncached(&files, &question);
            // A server that leaves some pages to a scan, and a new process beside it.
            running = running.refresh_with(&cached.options().index_at_most(at_most)).unwrap();
            prop_assert_eq!(&outcome(&running, &question).0, &expected);
            prop_assert_eq!(&outcome(&cached.load(&files), &question).0, &expected);
            prop_assert_eq!(&outcome(&running, &question).0, &expected);
        }
    }
}

const QUESTION: &str = "How long does the kiln cool?";

/// Enough for a segment of several pages, so that damage can lie where only a question looks.
fn large() -> Memory {
    let words = |page: usize| (0..60).map(|word| format!("z{page}x{word} ")).collect::<String>();
    (0..100).fold(studio(), |files, page| files.with(format!("wiki/more/{page}.md"), words(page)))
}

#[test]
fn with_a_cache_only_changed_pages_and_likely_answers_are_read() {
    let (files, cached) = (large(), Cached::new());
    let source = Watched::new(files.clone());
    assert_eq!(cached.load(&source).unindexed(), 0);
    assert!(source.opened().len() >= files.paths().len());

    files.insert("wiki/kiln.md", "The kiln cools for 20 hours.");
    let vault = Vault::load(source.clone(), &Options::new().read(cached.read.clone())).unwrap();
    assert_eq!(source.opened(), ["wiki/kiln.md"]);
    assert!(vault.ask(QUESTION).unwrap().text.contains("20 hours"));
    assert!(source.opened().iter().all(|path| !path.starts_with("wiki/more/")));
}

#[test]
fn damage_that_a_question_meets_is_named_and_then_repaired() {
    let (files, cached) = (large(), Cached::new());
    cached.load(&files);
    let damage = || {
        let mut bytes = fs::read(cached.segment()).unwrap();
        bytes[0] ^= 1;
        fs::write(cached.segment(), bytes).unwrap();
    };
    let expected = uncached(&files, QUESTION);
    damage();
    let built = Vault::load(files.clone(), &cached.options().index_at_most(usize::MAX)).unwrap();
    assert_eq!(outcome(&built, QUESTION), (expected.clone(), vec![]));
    damage();
    assert_eq!(outcome(&cached.load(&files), QUESTION), (expected.clone(), vec!["cache-damaged"]));
    assert_eq!(outcome(&cached.load(&files), QUESTION), (expected, vec![]));
}

#[test]
fn a_cache_that_cannot_be_written_is_named_and_not_needed() {
    let (files, cached) = (studio(), Cached::new());
    fs::write(cached.folder.path().join("projects"), "").unwrap();
    for (at_most, unindexed) in [(100, files.paths().len()), (usize::MAX, 0)] {
        let vault = Vault::load(files.clone(), &cached.options().index_at_most(at_most)).unwrap();
        let expected = (uncached(&files, QUESTION), vec!["cache-unwritable"]);
        assert_eq!((outcome(&vault, QUESTION), vault.unindexed()), (expected, unindexed));
    }
}

#[test]
fn an_interrupted_build_serves_questions_and_is_resumed() {
    let (files, cached) = (large(), Cached::new());
    let read = cached.read.clone().progress(|progress| match progress.done {
        ..50 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(Vault::load(files.clone(), &Options::new().read(read)).is_err());
    let source = Watched::new(files.clone());
    let partial = Vault::load(source.clone(), &cached.options().index_at_most(0)).unwrap();
    assert!((1..60).contains(&partial.unindexed()));
    assert_eq!(outcome(&partial, QUESTION).0, uncached(&files, QUESTION));
    source.opened();
    assert_eq!(cached.load(&source).unindexed(), 0);
    assert_eq!(source.opened().len(), partial.unindexed());
}

#[test]
fn a_cache_built_under_other_limits_is_not_used() {
    let (files, cached) = (studio(), Cached::new());
    let mut limits = Limits::default();
    limits.note_bytes = 10;
    let strict = cached.options().read(cached.read.clone().limits(limits));
    assert!(!Vault::load(files.clone(), &strict).unwrap().warnings().is_empty());
    assert_eq!(outcome(&cached.load(&files), QUESTION).0, uncached(&files, QUESTION));
}

#[test]
fn a_preloaded_vault_does_not_see_later_edits_even_with_a_cache() {
    let (files, cached) = (studio(), Cached::new());
    cached.load(&files);
    let vault = Vault::load(files.clone(), &cached.options().preload(true)).unwrap();
    files.insert("wiki/kiln.md", "The kiln cools for 20 hours.");
    assert!(vault.ask(QUESTION).unwrap().text.contains("14 hours"));
}

#[test]
fn the_links_of_a_long_index_page_follow_the_pages_and_its_own_text() {
    let (files, cached) = (studio(), Cached::new());
    let index =
        |page: &str| format!("- [[{page}]] thermocouple\n{}", "- [[tenmoku]] a\n".repeat(1_200));
    files.insert(INDEX, index("wheel"));
    let check = |described: &str| {
        let question = "Grease which thermocouple?";
        let expected = uncached(&files, question);
        assert!(expected.0["leads"].as_array().unwrap().contains(&described.into()));
        (0..2).for_each(|_| assert_eq!(outcome(&cached.load(&files), question).0, expected));
    };
    check("docs/wheel.md");
    assert!(cached.files().iter().any(|file| file.to_string_lossy().contains("index-page")));
    files.insert("docs/axle.md", "Grease the axle every spring.");
    check("docs/wheel.md");
    files.insert(INDEX, index("axle"));
    check("docs/axle.md");
}

#[test]
fn an_unknown_word_does_not_cost_a_second_scan() {
    let source = Watched::new(large());
    let vault = Vault::load(source.clone(), &Options::new().preload(false)).unwrap();
    vault.ask("How long does the salamander kiln cool?").unwrap();
    assert_eq!(source.opened().iter().filter(|path| path.starts_with("wiki/more/")).count(), 100);
}
