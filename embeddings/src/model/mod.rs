//! A sentence model in a folder: `files` finds it, `usage` says how to run it, `network` runs it.

mod files;
mod network;
mod usage;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::tokenizer::Tokenizer;
use files::Folder;
pub use files::{CONFIG_FILES, NAME_FILE, TOKENIZER_FILE, WEIGHT_FILES};
use network::Network;

/// A sentence-embedding model, run in this process.
///
/// Its weights are loaded at the first use. Clones share them, and may be used from many threads.
///
/// ```no_run
/// let model = orienteer_embeddings::Model::open("all-MiniLM-L6-v2")?;
/// let question = model.embed_query("How hot does the oven get?")?;
/// let passage = model.embed_passage("The kiln reaches 1280 degrees.")?;
/// let cosine: f32 = question.iter().zip(&passage).map(|(a, b)| a * b).sum();
/// # Ok::<(), orienteer_embeddings::Error>(())
/// ```
#[derive(Clone)]
pub struct Model(Arc<Shared>);

struct Shared {
    folder: Folder,
    fingerprint: u64,
    tokenizer: OnceLock<Tokenizer>,
    /// Loads fastest, for a question or two.
    plain: OnceLock<Network>,
    /// Runs fastest, for many texts.
    prepacked: OnceLock<Network>,
}

impl Model {
    /// Finds the model in `folder`: one of [`WEIGHT_FILES`], the [`TOKENIZER_FILE`], and any of
    /// [`CONFIG_FILES`].
    ///
    /// | Setting | Is |
    /// |---|---|
    /// | `tokenizer.json` | WordPiece or Unigram. BPE is refused |
    /// | Pooling | Mean, first token, last token or max, as `1_Pooling/config.json` says. BGE models default to the first token |
    /// | Prefixes | Those of `config_sentence_transformers.json`, or E5's for a model named so |
    /// | Length | `max_seq_length`, else the tokenizer's `model_max_length`, else 256 tokens |
    /// | Languages | With over 100,000 tokens in its vocabulary it counts as multilingual |
    ///
    /// A model with another pooling, or with a Dense module, is refused.
    ///
    /// # Errors
    ///
    /// [`Error::BadModel`](crate::Error::BadModel) if a file is missing, or a config file is damaged
    /// or asks for what is not supported, such as a Dense module.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = Folder::open(folder.as_ref())?;
        Ok(Self(Arc::new(Shared {
            fingerprint: folder.fingerprint()?,
            folder,
            tokenizer: OnceLock::new(),
            plain: OnceLock::new(),
            prepacked: OnceLock::new(),
        })))
    }

    /// The unit vector of a question. The dot product of two vectors is their cosine.
    ///
    /// # Errors
    ///
    /// [`Error::BadModel`](crate::Error::BadModel) if the model is damaged or of another kind.
    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.embed(&self.0.folder.usage.query_prefix, text)
    }

    /// The unit vector of a passage, from as many tokens as the model reads.
    ///
    /// # Errors
    ///
    /// As for [`embed_query`](Self::embed_query).
    pub fn embed_passage(&self, text: &str) -> Result<Vec<f32>> {
        self.embed(&self.0.folder.usage.passage_prefix, text)
    }

    /// The ids of the tokens that the model reads of `text`.
    ///
    /// # Errors
    ///
    /// As for [`embed_query`](Self::embed_query).
    pub fn tokenize(&self, text: &str) -> Result<Vec<i32>> {
        let Shared { folder, tokenizer, .. } = &*self.0;
        let tokenizer = loaded(tokenizer, || {
            let parsed = Tokenizer::parse(&folder.read(TOKENIZER_FILE)?);
            parsed.map_err(|cause| folder.error(TOKENIZER_FILE, cause))
        })?;
        let lowered = folder.usage.lower_case.then(|| text.to_lowercase());
        Ok(tokenizer.encode(lowered.as_deref().unwrap_or(text), folder.usage.max_tokens))
    }

    /// Loads the weights in the form that runs fastest, which pays from a few dozen texts on.
    ///
    /// # Errors
    ///
    /// As for [`embed_query`](Self::embed_query).
    pub fn prepare_for_many(&self) -> Result<()> {
        loaded(&self.0.prepacked, || self.load(true)).map(drop)
    }

    /// Checks that the model runs, and writes `checksums.xxh3` into its folder. From then on a file
    /// that has changed is an error, and not a source of wrong vectors.
    ///
    /// # Errors
    ///
    /// [`Error::BadModel`](crate::Error::BadModel) if it does not run, or the folder is read-only.
    pub fn seal(&self) -> Result<()> {
        self.embed_query("Does it run?")?;
        self.0.folder.write_checksums()
    }

    /// Whether its vocabulary is large enough for many languages. Else it is taken to know English.
    pub fn is_multilingual(&self) -> bool {
        self.0.folder.usage.is_multilingual
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    fn embed(&self, prefix: &str, text: &str) -> Result<Vec<f32>> {
        let Shared { folder, plain, prepacked, .. } = &*self.0;
        let ids = self.tokenize(&[prefix, text].concat())?;
        let network = prepacked.get().map_or_else(|| loaded(plain, || self.load(false)), Ok)?;
        let vector = network.run(&ids, folder.usage.pooling);
        vector.map_err(|cause| folder.error(folder.weights, cause))
    }

    fn load(&self, prepack: bool) -> Result<Network> {
        let folder = &self.0.folder;
        let network = Network::load(folder.read(folder.weights)?, prepack);
        network.map_err(|cause| folder.error(folder.weights, cause))
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.0.folder).finish()
    }
}

/// A failure is not kept, so a server recovers once the files are mended.
fn loaded<T>(cell: &OnceLock<T>, load: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => load().map(|value| cell.get_or_init(|| value)),
    }
}
