//! Whether a quote answers the question.

orienteer_search::features! {
    /// What tells a quote that answers from one that does not.
    ///
    /// *Information* is the logarithm of what some terms tell, counted in words that occur once.
    pub struct AnswerFeatures {
        /// Always 1.
        bias,
        /// The log odds of the page against those that say something else, times the information of
        /// the terms that the quote covers. To be ahead on a common word or two shows little.
        lead,
        /// The information of the terms in its best sentence and the headings above that.
        sentence,
        /// How often the text around it returns to the terms.
        nearby,
        /// If it covers every word: the log odds, divided among the passages that the page offers.
        sole,
        /// The share that no page has.
        missing,
        /// The part of the question's words that it does not cover.
        gaps,
        /// 1 if there is such a word in a short question, which without it is another question.
        short_gap,
        /// 1 if a number is asked for and the quote has none.
        no_number,
        /// 1 for a question such as "Does it…", whose words a page can have without settling it.
        yes_or_no,
        /// 1 for a changelog or an old version that was not asked for.
        dated,
        /// 1 for text that cannot be an answer, however well it matches.
        ruled_out,
    }
}

pub(super) const WEIGHTS: AnswerFeatures = AnswerFeatures {
    bias: -2.101,      // fitted
    lead: 0.428,       // fitted, at least 0
    sentence: 2.188,   // fitted, at least 0
    nearby: 0.918,     // fitted, at least 0
    sole: 0.198,       // fitted, at least 0
    missing: 0.759,    // fitted
    gaps: -1.681,      // fitted
    short_gap: 0.001,  // fitted
    no_number: -1.301, // fitted
    yes_or_no: -0.751, // fitted
    dated: -1.929,     // fitted
    ruled_out: -30.0,  // chosen: no labelled set has enough such text
};
