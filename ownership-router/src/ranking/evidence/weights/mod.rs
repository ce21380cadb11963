//! The features that `evidence` weighs, and their weights.
//!
//! To add a signal, name it here, give it a line in the files of weights, have it added to the
//! [`Clues`](super::features::Clues), and run `cargo xtask fit routing`.

mod profiles;
mod source;
mod topic;

pub(crate) const TOPIC: [f32; Topic::COUNT] = topic::WEIGHTS.to_array();
/// For a workspace whose source is indexed.
pub(crate) const WITH_SOURCE: [f32; Feature::COUNT] = source::WEIGHTS.to_array();
pub(crate) const WITHOUT_SOURCE: [f32; Feature::COUNT] = profiles::WEIGHTS.to_array();

orienteer_search::features! {
    /// What tells a text about the workspace from one that no repo owns.
    pub(crate) struct Topic {
        /// It plainly names a repo, or has something that one declares, a frame or a host's hint.
        is_named,
        /// Its title has a repo's name, which may be just a word.
        name,
        /// Its words that the profiles and past tickets know. Each count is over the root of all words.
        known,
        known_in_title,
        /// Its words that are in the names which the source defines, and anywhere in the source.
        defined,
        in_source,
        /// The latter times `indexed`, since a large source has most words somewhere.
        in_source_if_large,
        /// Its words that are nowhere.
        foreign,
        /// Its words such as `fix` and `error`, up to the number of those that the workspace has.
        framing,
        /// A frame, message, identifier or file name points at a file.
        is_pointed_at,
        /// The size of the source, from 0 to 1.
        indexed,
        bias,
    }
}

orienteer_search::features!(
    pub(crate) enum Feature, struct Weights {
        /// The share of the repo's name that the title says, in words that other repos do not use.
        NameInTitle: name_in_title,
        /// The same in everyday words, or those that other repos use too.
        CommonNameInTitle: common_name_in_title,
        /// All of a name of several words, in a row.
        WholeNameInTitle: whole_name_in_title,
        NameInBody: name_in_body,
        CommonNameInBody: common_name_in_body,
        WholeNameInBody: whole_name_in_body,
        /// The title leaves no doubt that a word is the repo's name, as in "the search service".
        ExplicitName: explicit_name,
        /// A prior: the logarithm of the number of words in its name.
        NameLength: name_length,
        /// How much its documents and declared fields are about the title's terms.
        ProfileTitle: profile_title,
        ProfileText: profile_text,
        /// An `owns` keyword that a person wrote.
        Keyword: keyword,
        /// An endpoint, event, claim or variable that it alone declares.
        SoleContract: sole_contract,
        /// One that several repos declare.
        SharedContract: shared_contract,
        /// A looser fit to a path than another repo's, the other end of an event, or an error code.
        RelatedContract: related_contract,
        /// What its past tickets add to `ProfileTitle`.
        TicketsTitle: tickets_title,
        TicketsText: tickets_text,
        /// The log ratio of how often its tickets say the terms to how often all tickets do. It is 0
        /// for a repo without tickets, so a lopsided history does not count against one.
        TicketsRatio: tickets_ratio,
        /// The logarithm of the probability that one of its files is the one to change.
        FileMass: file_mass,
        /// That probability itself.
        FileProbability: file_probability,
        /// The greatest BM25 of the report among its files, relative to the best file's.
        BestText: best_text,
        /// That file's BM25 relative to the most that the report could score.
        BestTextStrength: best_text_strength,
        BestTitleStrength: best_title_strength,
        BestPath: best_path,
        BestDefinition: best_definition,
        BestIdentifiers: best_identifiers,
        BestQuote: best_quote,
        BestFrame: best_frame,
        /// BM25 of the title on all of its source as one document.
        SourceTitle: source_title,
        /// How much more of its files hold the title's terms than of all files.
        Spread: spread,
        /// A prior: the logarithm of its number of files over the mean. More files match more by chance.
        Size: size,
        /// Stands in for the source of a repo that is not cloned: its `ProfileText` over the best.
        Unindexed: unindexed,
        /// Its name is a folder in the path of a stack frame that no indexed file matches.
        FrameFolder: frame_folder,
        /// The log odds of a host's [`Hint`](crate::Hint).
        Hint: hint,
    }
);
