//! Which candidate is the right page.

orienteer_search::features! {
    /// What tells the right page from the other candidates.
    pub struct PageFeatures {
        /// BM25 over the body and the label.
        bm25,
        /// BM25 that saturates slowly, which is high where a page keeps returning to the terms.
        frequency,
        /// The same around its best sentence alone. In a book every chapter has the terms somewhere.
        nearby,
        /// The score of its best sentence, times how much the question tells.
        sentence,
        /// The share whose words stand together somewhere as they do in the question, times the same.
        phrases,
        /// The geometric mean of the share in the title, and of the part of the title that is asked.
        title,
        /// The logarithm of the words in the title. A short title is that of a topic's main page.
        title_length,
        /// How nearly its best heading is the question.
        heading,
        /// 1 for a changelog or a page of an old version, unless the question calls for one.
        dated,
        /// 1 for the index and its hubs, which repeat the titles of the pages with the answers.
        signpost,
        /// 1 for the bridge and the hot page, and for a spec when requirements are asked for.
        preferred,
        /// A retriever's score for its best hit, from 1 for the best page to 0 for the last, times the
        /// share of the vault that it has searched.
        retrieved,
    }
}

pub(super) const WEIGHTS: PageFeatures = PageFeatures {
    bm25: 0.047,          // fitted, at least 0
    frequency: 5.226,     // fitted, at least 0
    nearby: 4.54,         // fitted, at least 0
    sentence: 6.786,      // fitted, at least 0
    phrases: 2.49,        // fitted, at least 0
    title: 2.507,         // fitted, at least 0
    title_length: -1.352, // fitted
    heading: 4.743,       // fitted, at least 0
    dated: -5.111,        // fitted
    signpost: -3.0,       // chosen: no labelled answer is in one
    preferred: 1.0,       // chosen: no labelled set has such pages
    retrieved: 3.0,       // chosen: fitting it did worse on real users' questions
};
