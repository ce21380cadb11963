//! The features that `evidence` weighs, and their weights.
//!
//! To add a signal, name it here, give it a line in the files of weights, have it added to the
//! [`Clues`](super::features::Clues), and run `cargo xtask fit routing`.

mod files;
mod profiles;
mod source;

pub(crate) const FILES: [f32; FileFeature::COUNT] = files::WEIGHTS.to_array();
/// For a workspace whose source is indexed.
pub(crate) const WITH_SOURCE: [f32; Feature::COUNT] = source::WEIGHTS.to_array();
pub(crate) const WITHOUT_SOURCE: [f32; Feature::COUNT] = profiles::WEIGHTS.to_array();

orienteer_search::features!(
    pub(crate) enum FileFeature, struct FileWeights {
        /// BM25 of the whole report on the file's text, relative to the best file's.
        Text: text,
        /// The same for the title.
        TextTitle: text_title,
        /// BM25 on the names that the file defines.
        Symbols: symbols,
        SymbolsTitle: symbols_title,
        /// BM25 on its path inside the repo.
        Path: path,
        PathTitle: path_title,
        /// The report says the file's name. Earlier and rarer names count for more.
        NamedInTitle: named_in_title,
        NamedInBody: named_in_body,
        /// It defines an identifier of the report.
        DefinesTitle: defines_title,
        DefinesBody: defines_body,
        /// It holds identifiers of the report that few other files do.
        Identifiers: identifiers,
        /// Its string literals hold phrases of the report.
        Quote: quote,
        /// `1 / n` for the `n`th of our files in a stack trace.
        Frame: frame,
        /// The logarithm of its length over the mean.
        Length: length,
        IsTest: is_test,
        IsDocument: is_document,
        IsConfig: is_config,
    }
);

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
        /// The greatest `Text` among its files.
        BestText: best_text,
        /// That file's BM25 relative to the most that the report could score.
        BestTextStrength: best_text_strength,
        BestTitleStrength: best_title_strength,
        BestPath: best_path,
        BestDefinition: best_definition,
        BestIdentifiers: best_identifiers,
        BestQuote: best_quote,
        BestFrame: best_frame,
        /// How much more of its files hold the terms than of all files.
        Spread: spread,
        /// How far the title's terms are found in this repo alone.
        Concentration: concentration,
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
