use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use orienteer_search::index::{Damaged, Document, Schema, TermIndex, Update, term_hash};
use plaintext::{Cache, FileError, Memory, ReadOptions};
use proptest::prelude::*;

/// Each term of the first field, with the path and count of each file that holds it.
type Content = BTreeMap<String, Vec<(String, u32)>>;

struct Project {
    files: Memory,
    folder: tempfile::TempDir,
    schema: Schema,
    read: ReadOptions,
    analyzed: AtomicUsize,
}

impl Project {
    /// Files with enough distinct words to fill several pages and blocks.
    fn of(files: usize) -> Self {
        let text = |file: usize| {
            (1..40).map(|word| format!("w{} ", file * word % 2_000)).collect::<String>()
        };
        let files = (0..files).map(|file| (format!("{file}.txt"), text(file))).collect();
        let folder = tempfile::tempdir().unwrap();
        let read = ReadOptions::new().cache(Cache::new(folder.path()));
        Self { files, folder, schema: Schema::new("words", "1", 2), read, analyzed: 0.into() }
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.files.get(path).unwrap()).unwrap()
    }

    fn analyze(&self, path: &str, document: &mut Document<'_>) {
        self.analyzed.fetch_add(1, Relaxed);
        let text = self.text(path);
        for word in text.split_whitespace() {
            assert_eq!(document.add_word(0, word, |w| Some(w.into())), Some(term_hash(word)));
        }
        (0..3).for_each(|_| document.add(1, path));
        document.set_payload(&text.len().to_le_bytes());
    }

    fn try_update(
        &self,
        read: &ReadOptions,
        earlier: Option<&TermIndex>,
    ) -> Result<TermIndex, FileError> {
        let paths = self.files.paths();
        Update::new(&self.schema, &self.files, &paths, read, earlier).run(|doc, document| {
            self.analyze(&paths[doc], document);
        })
    }

    /// Updates, checks the index against the files, and says how many files that read.
    fn update(&self, earlier: Option<&TermIndex>) -> (TermIndex, usize) {
        self.analyzed.store(0, Relaxed);
        let index = self.try_update(&self.read, earlier).unwrap();
        self.check(&index);
        (index, self.analyzed.load(Relaxed))
    }

    /// The stored index, if it has every file.
    fn open(&self) -> Option<TermIndex> {
        let paths = self.files.paths();
        let found = Update::new(&self.schema, &self.files, &paths, &self.read, None).found();
        Some(found).filter(|found| found.missing().next().is_none())
    }

    fn expected(&self) -> Content {
        let mut terms = Content::new();
        for path in self.files.paths() {
            for word in self.text(&path).split_whitespace() {
                let holders = terms.entry(word.into()).or_default();
                match holders.last_mut().filter(|(last, _)| *last == path) {
                    Some((_, count)) => *count += 1,
                    None => holders.push((path.clone(), 1)),
                }
            }
        }
        terms
    }

    fn check(&self, index: &TermIndex) {
        assert_eq!(content(index), Ok(self.expected()));
        let some = ["w7", "a", "w1999", "w7", "w70", "", "w700", "w701x", "яя", "w1"];
        let singly =
            some.map(|term| index.terms(0, term, |found| found == term.as_bytes()).unwrap());
        let singly = singly.map(|found| found.into_values().next().unwrap_or_default());
        assert_eq!(index.postings_of(0, &some).unwrap(), singly);
        assert_eq!(index.len(), self.files.paths().len());
        for (doc, path) in self.files.paths().iter().enumerate() {
            let text = self.text(path);
            assert_eq!(index.payload(doc), text.len().to_le_bytes());
            assert_eq!(index.lengths(0)[doc] as usize, text.split_whitespace().count());
            let named = index.postings(1, path).unwrap();
            assert_eq!((named.len(), named[0].doc as usize, named[0].count), (1, doc, 3));
            assert_eq!(index.postings(0, path), Ok(vec![]));
        }
    }

    fn stored(&self, extension: &str) -> Vec<PathBuf> {
        let files = fs::read_dir(self.read.cache_for(&self.files).unwrap().folder()).unwrap();
        let files = files.map(|entry| entry.unwrap().path());
        files.filter(|file| file.extension().is_some_and(|found| found == extension)).collect()
    }
}

fn content(index: &TermIndex) -> Result<Content, Damaged> {
    let terms = index.terms(0, "", |_| true)?.into_iter().map(|(term, postings)| {
        let holders = postings.iter().map(|one| (index.path(one.doc as usize).into(), one.count));
        (term, holders.collect())
    });
    Ok(terms.collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_index_follows_any_sequence_of_edits(
        rounds in prop::collection::vec(
            prop::collection::vec((0..12_usize, prop::option::of("[abя ]{0,12}")), 0..5),
            1..10,
        ),
    ) {
        let project = Project::of(8);
        let mut in_memory = None;
        for edits in rounds {
            for (file, text) in edits {
                match text {
                    Some(text) => project.files.insert(format!("{file}.txt"), text),
                    None => _ = project.files.remove(format!("{file}.txt")),
                }
            }
            project.update(None);
            project.check(&project.open().unwrap());
            in_memory = project.try_update(&ReadOptions::new().threads(2), in_memory.as_ref()).ok();
            project.check(in_memory.as_ref().unwrap());
        }
    }
}

#[test]
fn an_edit_reads_one_file_and_leaves_the_large_segment_alone() {
    let project = Project::of(200);
    assert!(project.open().is_none());
    assert_eq!(project.update(None).1, 200);
    assert_eq!(project.update(None).1, 0);
    let large = project.stored("segment").remove(0);
    for file in 0..12 {
        project.files.insert(format!("{file}.txt"), "changed");
        assert_eq!(project.update(None).1, 1);
        assert!(large.exists() && project.stored("segment").len() <= 4);
    }
    let starting = project.open().unwrap().terms(0, "w19", |term| term.len() == 4).unwrap();
    let expected = project.expected().into_keys().filter(|w| w.starts_with("w19") && w.len() == 4);
    assert!(starting.into_keys().eq(expected));
}

#[test]
fn a_segment_whose_files_are_mostly_gone_is_rewritten() {
    let project = Project::of(10);
    project.update(None);
    let whole = project.stored("segment").remove(0);
    (0..6).for_each(|file| _ = project.files.remove(format!("{file}.txt")));
    assert_eq!(project.update(None).1, 0);
    assert!(!whole.exists() && project.stored("segment").len() == 1);
}

#[test]
fn a_cancelled_build_is_resumed() {
    let project = Project::of(200);
    let stop = project.read.clone().progress(|progress| match progress.done {
        ..100 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(matches!(project.try_update(&stop, None), Err(FileError::Cancelled)));
    assert!(project.open().is_none());
    // What a writer leaves when it is killed.
    fs::write(project.stored("segment")[0].with_file_name("1.tmp"), "half").unwrap();
    let done = project.analyzed.load(Relaxed);
    assert!((100..200).contains(&done));
    assert_eq!(project.update(None).1, 200 - done);
    assert!(project.stored("tmp").is_empty());
}

#[test]
fn damage_is_noticed_wherever_it_is_and_then_repaired() {
    let project = Project::of(300);
    project.update(None);
    let len = project.stored("segment")[0].metadata().unwrap().len() as usize;
    let expected = project.expected();
    for at in (0..len).step_by(4096).chain([len - 1]) {
        for is_cut in [false, true] {
            let file = project.stored("segment").remove(0);
            let mut bytes = fs::read(&file).unwrap();
            if is_cut {
                bytes.truncate(at)
            } else {
                bytes[at] ^= 4
            }
            fs::write(file, bytes).unwrap();
            let opened = project.open();
            if let Some(index) = &opened {
                assert!(content(index).ok().is_none_or(|content| content == expected));
                assert!(index.verify().is_err());
            }
            project.analyzed.store(0, Relaxed);
            project.try_update(&project.read, opened.as_ref()).unwrap();
            assert_eq!((project.analyzed.load(Relaxed), project.stored("segment").len()), (300, 1));
        }
    }
    project.check(&project.open().unwrap());
}

#[test]
fn a_merge_that_meets_damage_reads_those_files_again() {
    let project = Project::of(300);
    project.update(None);
    let file = project.stored("segment").remove(0);
    let mut bytes = fs::read(&file).unwrap();
    bytes[0] ^= 1;
    fs::write(file, bytes).unwrap();
    (0..150).for_each(|file| project.files.insert(format!("{file}.txt"), "changed"));
    assert_eq!(project.update(None).1, 300);
}

#[test]
fn another_analysis_starts_anew_and_clears_the_old() {
    let mut project = Project::of(5);
    let (old, _) = project.update(None);
    project.schema = Schema::new("words", "2", 2);
    assert!(project.open().is_none());
    assert_eq!(project.update(Some(&old)).1, 5);
    assert_eq!(project.stored("segment").len(), 1);
}

#[test]
fn an_unwritable_cache_gives_a_warning_and_is_filled_once_it_can_be() {
    let project = Project::of(5);
    let obstacle = project.folder.path().join("projects");
    fs::write(&obstacle, "").unwrap();
    let (index, _) = project.update(None);
    assert_eq!(index.warning().unwrap().code, "cache-unwritable");
    fs::remove_file(obstacle).unwrap();
    let (index, read) = project.update(Some(&index));
    assert_eq!((index.warning(), read), (None, 0));
    project.check(&project.open().unwrap());
}

#[test]
fn an_edit_during_the_read_is_not_stored_under_the_old_version() {
    let project = Project::of(1);
    let (paths, before) = (project.files.paths(), project.text("0.txt"));
    let update = Update::new(&project.schema, &project.files, &paths, &project.read, None);
    project.files.insert("0.txt", "edited");
    update.run(|doc, document| project.analyze(&paths[doc], document)).unwrap();
    project.files.insert("0.txt", before);
    assert_eq!(project.update(None).1, 1);
}

#[test]
fn writers_that_start_together_share_the_work() {
    let project = Project::of(200);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| project.check(&project.try_update(&project.read, None).unwrap()));
        }
    });
    assert_eq!(project.analyzed.load(Relaxed), 200);
}

#[test]
fn a_build_that_takes_many_segments_ends_in_one() {
    let project = Project::of(1_200);
    let (paths, read) = (project.files.paths(), project.read.clone().threads(2));
    let words: Vec<_> = (0..1_000).map(|word| word.to_string()).collect();
    let analyze = |doc: usize, document: &mut Document<'_>| {
        words[doc % 2..].iter().for_each(|word| document.add(0, word));
        (0..doc).filter(|_| doc.is_multiple_of(2)).for_each(|_| document.add(0, "0"));
    };
    let index = Update::new(&project.schema, &project.files, &paths, &read, None).run(analyze);
    let postings = index.unwrap().postings(0, "0").unwrap();
    let expected = (0..1_200).step_by(2).map(|doc| (doc, doc + 1));
    assert!(postings.iter().map(|posting| (posting.doc, posting.count)).eq(expected));
    assert_eq!(project.stored("segment").len(), 1);
}
