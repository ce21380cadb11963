//! The features of the model, and a weight for each.
//!
//! Raw scores do not carry from one vault to another, so a feature is a share or a ratio. A *share*
//! is of the question, each term counting by its idf.

mod joint;
mod words;

/// Declares a struct that holds either the values of some features or their weights.
macro_rules! features {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            $($(#[$field_doc])* pub(crate) $field: f32,)*
        }

        impl $name {
            /// The names of the fields, in order.
            pub const NAMES: &[&str] = &[$(stringify!($field)),*];

            /// The values, in that order.
            pub fn to_vec(self) -> Vec<f32> {
                vec![$(self.$field),*]
            }

            /// Takes values in that order.
            pub fn from_slice(values: &[f64]) -> Self {
                let mut values = values.iter();
                Self { $($field: values.next().map_or(0.0, |value| *value as f32),)* }
            }

            fn toward(self, other: Self, share: f32) -> Self {
                Self { $($field: self.$field * (1.0 - share) + other.$field * share,)* }
            }

            pub(crate) fn dot(&self, weights: &Self) -> f32 {
                [$(self.$field * weights.$field),*].iter().sum()
            }
        }
    };
}

features! {
    /// What tells the right page from the other candidates.
    PageFeatures {
        /// BM25 over the body and the label.
        bm25,
        /// BM25 that saturates slowly, which is high where a page keeps returning to the terms.
        frequency,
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
        /// 1 for the index and its hubs, which repeat the titles of the pages with the answers.
        signpost,
        /// 1 for the bridge and the hot page, and for a spec when requirements are asked for.
        preferred,
        /// A retriever's score for its best hit: 1 for the best page, 0 for the last.
        retrieved,
    }
}

features! {
    /// What tells a quote that answers from one that does not.
    AnswerFeatures {
        /// Always 1.
        bias,
        /// The log odds of the page against those that say something else.
        odds,
        /// How much its best sentence outscores theirs.
        margin,
        /// The logarithm of what the terms in the quote itself tell, counted in rare words.
        information,
        /// The share that no page has.
        missing,
        /// 1 if the question has a name or identifier that the page lacks.
        name_off_page,
        /// 1 if a number is asked for and the quote has none.
        no_number,
    }
}

/// The weights of one model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// For ranking.
    pub page: PageFeatures,
    /// For confidence.
    pub answer: AnswerFeatures,
}

/// Both models.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Models {
    /// For words alone.
    pub words: Weights,
    /// For a question that a retriever has hits for.
    pub joint: Weights,
}

impl Models {
    /// The weights for hits from this share of the corpus. A retriever that has seen only the pages'
    /// openings misses what stands further down, so it gets that much less of a say.
    pub(super) fn for_coverage(&self, share: f32) -> Weights {
        Weights {
            page: self.words.page.toward(self.joint.page, share),
            answer: self.words.answer.toward(self.joint.answer, share),
        }
    }
}

/// The models that ship.
pub const MODELS: Models = Models { words: words::WEIGHTS, joint: joint::WEIGHTS };
