use std::path::Path;
use std::sync::Arc;

use plaintext::{Disk, Source, Warning};

use crate::pages::files;
use crate::ranking::weights::{WEIGHTS, Weights};
use crate::store::PageStore;
use crate::{Answer, Budget, Corpus, Error, Extractive, Inquiry, Judge, Options, Question, Result};

/// A snapshot of a vault, or of any folder of Markdown. It is cheap to clone and to share.
#[derive(Clone, Debug)]
pub struct Vault(Arc<PageStore>);

impl Vault {
    /// Loads the vault in a folder, with the default [`Options`].
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// Loads a vault from any source.
    ///
    /// # Errors
    ///
    /// [`NoVault`](crate::Error::NoVault) if it has no pages, and [`File`](crate::Error::File) if it
    /// cannot be listed or passes a limit. Trouble with one page is a [warning](Self::warnings).
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Ok(Self(Arc::new(PageStore::load(Arc::new(source), options, None)?)))
    }

    /// Whether `source` has a session bridge, hot page or wiki index. Without any, it is only a
    /// folder of Markdown, all of which is searched.
    pub fn exists_in(source: &(impl Source + ?Sized)) -> bool {
        files::is_vault(source)
    }

    /// The vault as it is now. Only new and changed files are read.
    pub fn refresh(&self) -> Result<Self> {
        self.refresh_with(self.0.options())
    }

    /// [`refresh`](Self::refresh) with other options, such as fewer threads. What is indexed stays so.
    pub fn refresh_with(&self, options: &Options) -> Result<Self> {
        Ok(Self(Arc::new(self.0.refresh(options)?)))
    }

    /// How many of the [`paths`](Self::paths) each question has to scan, since no index has them.
    pub fn unindexed(&self) -> usize {
        self.0.unindexed()
    }

    /// Answers with the [`Extractive`] judge, which needs no model.
    ///
    /// ```
    /// use vault_qa::{Memory, Options, Status, Vault};
    ///
    /// let files = Memory::new().with("kiln.md", "The kiln cools for 14 hours.");
    /// let answer = Vault::load(files, &Options::new())?.ask("How long does the kiln cool?")?;
    /// assert_eq!(answer.status, Status::Answered);
    /// assert!(answer.text.contains("14 hours"));
    /// # Ok::<(), vault_qa::Error>(())
    /// ```
    ///
    /// | Text | Matched by |
    /// |---|---|
    /// | English | Stems, irregular forms, and a few synonyms such as `max` and `limit` |
    /// | Other languages with spaces | Shared parts of words; also stems in Russian, Greek, Arabic and Hindi |
    /// | Chinese, Japanese, Korean, Thai | Characters and their pairs |
    /// | `userId`, `order.created`, `C++` | The whole, and its parts |
    /// | Versions | The whole only: `2.4`, `v2.4.0` and `v2_4` are one |
    /// | Dates | The whole only: `2026-02-05`, `20260205`, `5 Feb 2026`. `03/04/2026` matches only the same numbers in that order |
    ///
    /// # Errors
    ///
    /// [`EmptyQuestion`](crate::Error::EmptyQuestion), or [`File`](crate::Error::File) if a limit is
    /// passed. A question that the vault cannot answer is no error: see [`Answer::status`].
    pub fn ask(&self, question: impl Into<Question>) -> Result<Answer> {
        self.ask_with(question, &mut Extractive::new())
    }

    /// Answers with another judge.
    ///
    /// ```
    /// use vault_qa::{Inquiry, Memory, Options, Vault, Verdict};
    ///
    /// # let files = Memory::new().with("kiln.md", "The kiln cools for 14 hours.");
    /// # let vault = Vault::load(files, &Options::new())?;
    /// # let my_model = |_: &str, _: &str| Some("Overnight.");
    /// let mut judge = |inquiry: &Inquiry| {
    ///     let best = inquiry.passages()[0];
    ///     Ok(match my_model(inquiry.question().text(), &best.text) {
    ///         Some(reply) => Verdict::answered(reply).cite(&best.path),
    ///         None => Verdict::read_on(""),
    ///     })
    /// };
    /// assert_eq!(vault.ask_with("How long does the kiln cool?", &mut judge)?.text, "Overnight.");
    /// # Ok::<(), vault_qa::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`ask`](Self::ask) and [`Inquiry::run`], or [`Error::PrivateNote`].
    pub fn ask_with(
        &self,
        question: impl Into<Question>,
        judge: &mut (impl Judge + ?Sized),
    ) -> Result<Answer> {
        let question = question.into();
        if let Some(note) = question.file().filter(|it| judge.is_remote() && self.0.is_private(it))
        {
            return Err(Error::PrivateNote { path: note.to_owned() });
        }
        let store = self.0.view(question.file(), judge.is_remote());
        Inquiry::new(store, question, self.0.options().budget, &WEIGHTS)?.run(judge)
    }

    /// Starts an inquiry for the host to drive step by step.
    ///
    /// # Errors
    ///
    /// Those of [`ask`](Self::ask).
    pub fn inquire(&self, question: impl Into<Question>) -> Result<Inquiry> {
        self.inquire_within(question, self.0.options().budget)
    }

    /// Starts an inquiry with a budget of its own.
    pub fn inquire_within(&self, question: impl Into<Question>, budget: Budget) -> Result<Inquiry> {
        self.inquire_weighed(question.into(), budget, &WEIGHTS)
    }

    pub(crate) fn inquire_weighed(
        &self,
        question: Question,
        budget: Budget,
        weights: &Weights,
    ) -> Result<Inquiry> {
        Inquiry::new(self.store_for(&question), question, budget, weights)
    }

    /// The pages as a [`Retriever`](crate::Retriever) sees them, for one that indexes ahead of time.
    pub fn corpus(&self) -> &dyn Corpus {
        &*self.0
    }

    /// The files that answers may come from, sorted. Question notes are not among them.
    pub fn paths(&self) -> &[String] {
        self.0.paths()
    }

    /// The one of [`paths`](Self::paths) that a link in the file `from` leads to.
    ///
    /// `target` is what stands between the brackets, and may have a `#heading` and a `|label`.
    pub fn resolve(&self, from: &str, target: &str) -> Option<&str> {
        let target = target.split(['|', '#']).next().unwrap_or("").trim_end_matches('\\').trim();
        self.0.resolve_file(from, target).map(|file| self.paths()[file].as_str())
    }

    /// What went wrong with single files while loading.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// The pages that the answer to `question` may rest on.
    pub(crate) fn store_for(&self, question: &Question) -> Arc<PageStore> {
        self.0.view(question.file(), false)
    }

    pub(crate) fn store(&self) -> &PageStore {
        &self.0
    }
}
