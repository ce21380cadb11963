//! Which lines of a page are quoted.

orienteer_search::features! {
    /// What tells the lines that answer from the other lines of a page.
    pub struct QuoteFeatures {
        /// The score of their best sentence.
        score,
        /// The share that they hold themselves.
        inside,
        /// The share that they, what stands above them or the page's label hold.
        covered,
        /// The part of the question's neighbouring words that are neighbours in or above them.
        pairs,
        /// How nearly their heading is the question.
        heading,
        /// 1 if they are the first lines under it.
        opening,
        /// Those two multiplied: a heading that is the question is answered by what comes first.
        topic,
        /// 1 if a way to do something is asked for, and they have a block of code.
        code_block,
        /// The same for any code, such as a flag in a sentence.
        any_code,
        /// The same for numbered steps.
        steps,
        /// 1 if a number is asked for and they have none.
        no_number,
        /// 1 if they only link elsewhere, repeat the question, or announce what they do not go on to.
        says_nothing,
    }
}

pub(super) const WEIGHTS: QuoteFeatures = QuoteFeatures {
    score: 6.768,       // fitted, at least 0
    inside: 1.587,      // fitted, at least 0
    covered: 2.041,     // fitted, at least 0
    pairs: 1.066,       // fitted, at least 0
    heading: 2.073,     // fitted, at least 0
    opening: 0.407,     // fitted, at least 0
    topic: 2.26,        // fitted, at least 0
    code_block: 1.431,  // fitted, at least 0
    any_code: 2.65,     // fitted, at least 0
    steps: 2.5,         // chosen: few labelled answers are steps
    no_number: -2.046,  // fitted
    says_nothing: -3.0, // chosen: the labelled sets have too few
};
