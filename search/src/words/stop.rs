/// Whether a folded word is English grammar that says nothing about a topic.
///
/// The pieces that an apostrophe leaves (`didn`, `t`) are among them.
#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "a" | "about" | "also" | "am" | "an" | "and" | "any" | "are" | "aren" | "as" | "at"
            | "be" | "because" | "been" | "being" | "but" | "by"
            | "can" | "cannot" | "could" | "couldn"
            | "did" | "didn" | "do" | "does" | "doesn" | "doing" | "don"
            | "for" | "from" | "had" | "hadn" | "has" | "hasn" | "have" | "haven" | "having"
            | "he" | "her" | "here" | "hers" | "him" | "his" | "how"
            | "i" | "if" | "in" | "into" | "is" | "isn" | "it" | "its" | "just" | "ll"
            | "may" | "me" | "might" | "must" | "my" | "no" | "nor" | "not"
            | "of" | "on" | "or" | "our" | "ours" | "please" | "re"
            | "s" | "shall" | "she" | "should" | "shouldn" | "so" | "some" | "such"
            | "t" | "than" | "that" | "the" | "their" | "theirs" | "them" | "then" | "there"
            | "these" | "they" | "this" | "those" | "to" | "too" | "us" | "ve" | "very"
            | "was" | "wasn" | "we" | "were" | "weren" | "what" | "when" | "where" | "whether"
            | "which" | "while" | "who" | "whom" | "whose" | "why" | "will" | "with"
            | "would" | "wouldn" | "you" | "your" | "yours"
    )
}
