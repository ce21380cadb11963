//! Whether a page bears on a task at all. For most real tickets none does.

orienteer_search::features! {
    /// What tells a page that helps with a task from one that only shares words with it.
    pub struct BearingFeatures {
        /// Always 1.
        bias,
        /// The logarithm of the probability that it is the best of the candidates.
        rank,
        /// How nearly its title is the task.
        title,
        /// How nearly its passage's heading is.
        heading,
        /// How many of the task's words that passage covers.
        words,
        /// The share that no page has.
        missing,
        /// 1 for a changelog or an old version that was not asked for.
        dated,
        /// The logarithm of its bytes. A long page has most words somewhere.
        size,
    }
}

pub(super) const WEIGHTS: BearingFeatures = BearingFeatures {
    bias: 0.509,     // fitted
    rank: 0.94,      // fitted, at least 0
    title: 4.579,    // fitted, at least 0
    heading: 3.804,  // fitted, at least 0
    words: 0.432,    // fitted, at least 0
    missing: -1.188, // fitted
    dated: -2.038,   // fitted
    size: -0.275,    // fitted
};
