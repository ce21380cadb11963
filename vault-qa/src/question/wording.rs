//! What a question's wording says apart from its topic.

/// English words that frame a question, and that its answer seldom repeats.
#[rustfmt::skip]
pub(crate) fn is_framing(word: &str) -> bool {
    matches!(
        word,
        "many" | "much" | "long" | "often" | "kind" | "kinds" | "sort" | "way" | "ways" | "thing"
            | "things" | "happen" | "happens" | "happened" | "mean" | "means" | "use" | "used"
            | "uses" | "using" | "need" | "needs" | "get" | "gets" | "work" | "works" | "make"
            | "tell" | "know" | "explain" | "describe" | "want" | "possible" | "able" | "called"
            | "exactly" | "actually" | "really" | "currently" | "still" | "anyone" | "anything"
            | "someone" | "something" | "example" | "after" | "before" | "during" | "up" | "out"
            | "turn" | "off" | "instead"
            // What people say around a question.
            | "hi" | "hello" | "hey" | "thanks" | "thank" | "im" | "m" | "ive" | "d" | "dont" | "cant"
            | "doesnt" | "didnt" | "isnt" | "wont" | "whats" | "theres" | "trying" | "tried" | "wondering"
            | "looking" | "like" | "help" | "assistance" | "assist" | "guidance" | "instructions"
            | "trouble" | "unable" | "seems" | "seem" | "sure" | "unsure" | "regarding"
    )
}

/// Whether a folded word shows that a question is about requirements.
pub(crate) fn is_about_requirements(word: &str) -> bool {
    word.starts_with("requir")
        || matches!(word, "specify" | "specifies" | "specified" | "specifications")
        || matches!(word, "spec" | "specs" | "specification" | "shall" | "must" | "acceptance")
        || matches!(word, "scenario" | "scenarios" | "需求" | "规范" | "規範" | "规格" | "規格")
}

/// Whether a question, as its folded words, asks about a release or about what changed.
pub(super) fn is_about_changes(question: &[&str]) -> bool {
    const SIGNS: &str =
        "changed changelog added removed renamed fixed introduced deprecated released breaking";
    question.iter().any(|word| SIGNS.split(' ').any(|sign| sign == *word))
        || question.windows(2).any(|pair| {
            matches!(
                pair,
                [
                    "which" | "what" | "last" | "latest" | "next" | "this",
                    "version" | "release" | "changes"
                ] | ["new", "in"]
                    | ["since", "when"]
                    | ["release", "notes"]
            )
        })
}

pub(super) fn opens_yes_or_no(word: &str) -> bool {
    matches!(word, "is" | "are" | "do" | "does" | "can" | "should" | "will")
}

/// What kind of answer a question's wording calls for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Expects {
    #[default]
    Anything,
    /// How many, how long.
    Amount,
    /// A date or another number.
    Number,
    /// How to do something.
    Steps,
}

impl Expects {
    /// `question` is its folded words.
    pub(super) fn of(question: &[&str]) -> Self {
        let of_pair = |at: usize| match question[at..] {
            ["how", "many" | "much" | "long" | "often" | "old" | "large" | "big", ..] => {
                Some(Self::Amount)
            }
            ["when", next, ..] if at == 0 && next != "i" => Some(Self::Number),
            ["what" | "which", "year" | "port" | "version" | "percentage" | "date", ..]
            | ["maximum" | "max" | "minimum", _, ..] => Some(Self::Number),
            ["how" | "way" | "steps" | "trying" | "want", "to", ..]
            | ["how", _, "i" | "we" | "you" | "one", ..] => Some(Self::Steps),
            _ => None,
        };
        (0..question.len()).find_map(of_pair).unwrap_or_default()
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Amount | Self::Number)
    }
}
