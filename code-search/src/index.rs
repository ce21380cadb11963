use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use plaintext::{Disk, Source, Warning};

use crate::files::Files;
use crate::history::History;
use crate::search::Search;
use crate::snapshot::Snapshot;
use crate::weights::Weights;
use crate::{
    Change, Drift, Error, Evidence, Impact, Map, Options, Query, References, Result, Results,
    navigate,
};

/// A project's files and history, as they were when it was loaded. Clones are cheap.
#[derive(Clone, Debug)]
pub struct CodeIndex(pub(crate) Arc<Snapshot>);

impl CodeIndex {
    /// Indexes the folder `root` in memory, with no history.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// Indexes the files of `source`. With a cache, it reads only those that have changed.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Self::update(Arc::new(source), options, None)
    }

    /// For a caller that cannot wait: `None` unless all but a few files are indexed already, or there are
    /// only a few. It has no history.
    pub fn load_if_ready(source: impl Source + 'static, options: &Options) -> Result<Option<Self>> {
        let with_no_history = |files: Files| (History::none(files.len()), files);
        let options = &mut options.clone();
        let loaded = Files::load_if_ready(&source, &mut options.read)?.map(with_no_history);
        Ok(loaded.map(|(history, files)| Self::new(Arc::new(source), options, history, files)))
    }

    /// The project as it is now. It reads only the files and commits that are new.
    pub fn refresh(&self) -> Result<Self> {
        Self::update(Arc::clone(&self.0.source), &self.0.options, Some(&self.0))
    }

    fn update(
        source: Arc<dyn Source>,
        options: &Options,
        earlier: Option<&Snapshot>,
    ) -> Result<Self> {
        let files = Files::load(&*source, &options.read, earlier.map(|it| &*it.files))?;
        let history =
            History::load(&*source, &files.paths, options, earlier.map(|it| &*it.history))?;
        Ok(Self::new(source, options, history, files))
    }

    fn new(source: Arc<dyn Source>, options: &Options, history: History, files: Files) -> Self {
        let warnings = Vec::from_iter(files.index.warning());
        let (files, history, options) = (Arc::new(files), Arc::new(history), options.clone());
        Self(Arc::new(Snapshot {
            source,
            options,
            files,
            history,
            weights: Weights::FITTED,
            warnings,
        }))
    }

    /// The files, functions, tests and earlier commits that a text is about. It takes a whole
    /// issue, a trace, a few words or a name, or a [`Query`].
    pub fn search(&self, query: impl Into<Query>) -> Result<Results> {
        let query = query.into();
        self.mended(|snapshot| Search::new(snapshot, &query)?.results())
    }

    /// Only the files that a text points at by a stack frame, a message, an identifier or their name.
    ///
    /// It is much quicker than a search where there is none.
    pub fn pointed_at(&self, query: impl Into<Query>) -> Result<Results> {
        let query = query.into();
        self.mended(|snapshot| Search::pointed_at(snapshot, &query)?.results())
    }

    /// The definitions in a file. For a folder, or `""` for the whole project, the most used ones
    /// that fit in `tokens`.
    pub fn outline(&self, path: &str, tokens: usize) -> Result<Map> {
        navigate::outline(&self.0, path, tokens)
    }

    /// The definitions and uses of a name, or of `Class.method`.
    pub fn refs(&self, name: &str) -> Result<References> {
        self.mended(|snapshot| navigate::refs(snapshot, name))
    }

    /// Who uses what a change touches, which tests cover it, and what usually changes with it.
    /// `limit` holds for each list.
    pub fn impact(&self, change: &Change, limit: usize) -> Result<Impact> {
        self.mended(|snapshot| navigate::impact(snapshot, change, limit))
    }

    /// When the last commit that changed a file was made, if the history has one.
    pub fn last_change(&self, path: &str) -> Option<Timestamp> {
        let (history, doc) = (&self.0.history, self.0.files.doc(path)?);
        (0..history.len()).find(|&it| history.docs(it).contains(&doc)).map(|it| history.time(it))
    }

    /// How far the files that are `wanted` have moved on since `time`.
    pub fn drift(&self, wanted: impl Fn(&str) -> bool, time: Timestamp) -> Drift {
        navigate::drift(&self.0, wanted, time)
    }

    /// The files that are searched, sorted.
    pub fn paths(&self) -> &[String] {
        &self.0.files.paths
    }

    /// What cost time or part of the result, such as a cache that cannot be written.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// What a text says of every file, for a ranker of larger things. Each of `synonyms` is a term
    /// to add, with the word of the text that it stands for.
    #[doc(hidden)]
    pub fn evidence(&self, text: &str, synonyms: &[(&str, &str)]) -> Result<Evidence> {
        self.mended(|snapshot| Evidence::gather(snapshot, text, synonyms))
    }

    /// Damage takes its segment out of use, so a refresh builds that part anew.
    fn mended<T>(&self, work: impl Fn(&Snapshot) -> Result<T>) -> Result<T> {
        match work(&self.0) {
            Err(Error::DamagedIndex) => {
                _ = self.0.files.index.verify();
                work(&self.refresh()?.0)
            }
            result => result,
        }
    }
}
