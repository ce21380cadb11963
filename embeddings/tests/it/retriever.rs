use std::ops::ControlFlow;
use std::sync::Arc;

use orienteer_embeddings::{Embeddings, Error, Extent, Model};
use vault_qa::{Answer, Cache, FileError, Memory, Options, ReadOptions, Vault};

use crate::toy;

const QUESTION: &str = "What is it that heats the oven?";
const KILN: &str = "# Firing\n\nWe do it weekly.\n\n## Fuel\n\nThe kiln burns propane.\n";

/// A project, a model and a cache. Each call is a new process to them.
struct Setup {
    dir: tempfile::TempDir,
    files: Memory,
}

impl Setup {
    /// A page on the kiln, and `others` pages of two passages each.
    fn new(others: usize) -> Self {
        let page = |n| format!("# Page {n}\n\nThe wheel turns.\n\n## More\n\nThe glaze dries.\n");
        let files = Memory::from_iter((0..others).map(|n| (format!("p{n}.md"), page(n))));
        let setup =
            Self { dir: tempfile::tempdir().unwrap(), files: files.with("firing.md", KILN) };
        toy::write(&setup.dir.path().join("model"));
        setup
    }

    fn model(&self) -> Result<Model, Error> {
        Model::open(self.dir.path().join("model"))
    }

    fn open(&self) -> (Arc<Embeddings>, Vault) {
        let read = ReadOptions::new().cache(Cache::new(self.dir.path().join("cache")));
        let embeddings = Arc::new(Embeddings::new(self.model().unwrap(), &self.files, &read));
        let options = Options::new().retriever(embeddings.clone());
        (embeddings, Vault::load(self.files.clone(), &options).unwrap())
    }

    /// How many passages an update embeds.
    fn update(&self, extent: Extent) -> usize {
        let ((embeddings, vault), mut done) = (self.open(), 0);
        let status = embeddings.update(vault.corpus(), extent, |progress| {
            done = progress.done;
            ControlFlow::Continue(())
        });
        assert_eq!(status.unwrap().openings, vault.paths().len());
        done
    }

    fn ask(&self, question: &str) -> Answer {
        self.open().1.ask(question).unwrap()
    }
}

fn codes(answer: &Answer) -> Vec<&str> {
    answer.all_warnings().iter().map(|warning| warning.code).collect()
}

#[test]
fn a_page_is_found_by_its_meaning() {
    let setup = Setup::new(60);
    let before = setup.ask(QUESTION);
    assert_eq!((codes(&before), before.coverage), (vec!["no-vectors"], Some(0.0)));
    assert_eq!(before.ranked_by, ["words"]);

    assert_eq!(setup.update(Extent::All), 122);
    let answer = setup.ask(QUESTION);
    assert_eq!(answer.ranked_by, ["words", "embeddings"]);
    assert_eq!((&*answer.leads[0], answer.coverage, codes(&answer)), ("firing.md", None, vec![]));
}

#[test]
fn unasked_only_openings_and_edited_pages_are_embedded() {
    let setup = Setup::new(60);
    assert_eq!(setup.update(Extent::Openings), 61);
    assert_eq!(setup.ask(QUESTION).coverage, Some(0.5));
    assert_eq!(setup.update(Extent::Openings), 0);
    setup.files.insert("firing.md", format!("{KILN}\n## Cooling\n\nIt takes a day.\n"));
    assert_eq!(setup.update(Extent::Openings), 2);
    assert_eq!(setup.update(Extent::All), 60);
}

#[test]
fn vectors_are_keyed_by_content() {
    let setup = Setup::new(3);
    setup.update(Extent::All);
    setup.files.remove("firing.md");
    setup.files.insert("moved/firing.md", format!("\n\n{KILN}"));
    assert_eq!(setup.update(Extent::All), 0);
    assert_eq!(setup.ask(QUESTION).leads[0], "moved/firing.md");
}

#[test]
fn a_question_catches_up_on_a_few_pages_and_no_more() {
    let setup = Setup::new(200);
    setup.update(Extent::All);
    setup.files.insert("firing.md", "# Firing\n\nWe gave it up.\n");
    setup.files.insert("new.md", "# New\n\nThe kiln is electric.\n");
    let answer = setup.ask(QUESTION);
    assert_eq!((&*answer.leads[0], answer.coverage), ("new.md", None));
    assert_eq!(setup.update(Extent::All), 0);

    (0..60).for_each(|n| setup.files.insert(format!("q{n}.md"), format!("# Q{n}\n\nMore glaze.")));
    let (embeddings, vault) = setup.open();
    assert!(vault.ask(QUESTION).unwrap().coverage.is_some() && embeddings.is_behind());
    assert_eq!(setup.update(Extent::Openings), 60);
}

#[test]
fn a_cancelled_update_resumes() {
    let setup = Setup::new(60);
    let (embeddings, vault) = setup.open();
    let result = embeddings.update(vault.corpus(), Extent::All, |progress| {
        if progress.done < 32 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(matches!(result, Err(Error::File(FileError::Cancelled))));
    let (embeddings, vault) = setup.open();
    assert_eq!(embeddings.status(vault.corpus()).openings, 32);
    assert_eq!(setup.update(Extent::All), 90);
}

#[test]
fn a_damaged_cache_costs_only_time() {
    let setup = Setup::new(3);
    setup.update(Extent::All);
    let folder = Cache::new(setup.dir.path().join("cache")).usage().remove(0).folder;
    for file in std::fs::read_dir(folder).unwrap() {
        std::fs::write(file.unwrap().path(), "not vectors, and long enough").unwrap();
    }
    assert_eq!(setup.update(Extent::All), 8);
    assert_eq!(setup.ask(QUESTION).leads[0], "firing.md");
}

#[test]
fn another_language_is_ranked_by_words_alone() {
    let setup = Setup::new(3);
    setup.update(Extent::All);
    for question in ["Что греет печь?", "Was ist es, das den Ofen und die Glasur heizt?"]
    {
        let answer = setup.ask(question);
        assert_eq!((&answer.ranked_by, codes(&answer)), (&vec!["words".to_owned()], vec![]));
    }
}

#[test]
fn a_damaged_model_costs_a_warning_and_words_still_work() {
    for (name, bytes) in toy::files() {
        for (is_sealed, kept) in [(true, bytes.len() - 1), (false, bytes.len() / 2), (false, 0)] {
            let setup = Setup::new(3);
            if is_sealed {
                setup.model().unwrap().seal().unwrap();
            }
            std::fs::write(setup.dir.path().join("model").join(name), &bytes[..kept]).unwrap();
            let answer = setup.ask("What does the kiln burn?");
            assert_eq!((&*answer.leads[0], codes(&answer)), ("firing.md", vec!["bad-model"]));
            assert!(answer.all_warnings()[0].message.contains(name), "{answer:?}");
        }
    }
    let empty = tempfile::tempdir().unwrap();
    assert!(matches!(Model::open(empty.path()), Err(Error::BadModel { .. })));
}
