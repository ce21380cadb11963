use orienteer_search::everyday::{Class, class};
use orienteer_search::model::softmax;
use orienteer_search::{Analyzer, Bm25, Synonyms, rank};

#[test]
fn forms_of_a_word_share_a_prose_term() {
    let term = |word| Analyzer::Prose.term(word);
    for (left, right) in [
        ("retries", "retrying"),
        ("gave", "giving"),
        ("cerámica", "ceramica"),
        ("глиной", "глина"),
        ("твёрдый", "твердая"),
        ("الطين", "طين"),
    ] {
        assert_eq!(term(left), term(right));
    }
    assert_ne!(term("má"), term("mà"));
    assert_eq!(term("the"), None);
}

/// Committed profiles and tickets hold these terms.
#[test]
fn code_terms_stay_as_they_are_stored() {
    let terms = Analyzer::Code.terms("She gave order_id 404 a 12345 retries, cerámica глиной");
    assert_eq!(terms, ["404", "cerámica", "gave", "id", "order", "orderid", "retri", "глиной"]);
    let mut words = Vec::new();
    Analyzer::Code
        .each_code_word("kiln.openDamper", |word, _, at| words.push((word.to_owned(), at.start)));
    assert_eq!(words[..2], [("kiln".to_owned(), 0), ("opendamper".to_owned(), 5)]);
}

#[test]
fn bm25_favours_rare_terms_and_short_documents() {
    assert!(Bm25::idf(1.0, 10.0) > Bm25::idf(5.0, 10.0));
    assert!(Bm25::idf(11.0, 10.0) > 0.0);
    assert_eq!(Bm25::USUAL.score(1.2, 50.0, 50.0), 0.5);
    assert!(Bm25::USUAL.score(1.0, 10.0, 50.0) > Bm25::USUAL.score(1.0, 90.0, 50.0));
}

#[test]
fn words_have_classes() {
    for (word, expected) in [
        ("fixing", Class::Framing),
        ("wanted", Class::Filler),
        ("booked", Class::Everyday),
        ("bookings", Class::Topical),
        ("libraries", Class::Boilerplate),
        ("kiln", Class::Topical),
    ] {
        assert_eq!(class(word, &Analyzer::Code.stem(word)), expected, "{word}");
    }
}

#[test]
fn softmax_survives_extreme_logits() {
    let mut low = [-500.0, -500.0];
    assert_eq!((softmax(&mut low, 0), low), (0.0, [0.5, 0.5]));
    let mut high = [500.0, f32::NEG_INFINITY];
    assert_eq!((softmax(&mut high, 1), high), (0.0, [1.0, 0.0]));
    assert_eq!((softmax(&mut [], 1), softmax(&mut [], 0)), (1.0, 0.0));
}

#[test]
fn texts_are_ranked_by_their_words_and_by_synonyms() {
    let texts = [
        ("Pull requests", "Each needs two approvals."),
        ("Latency of exports", "Stream the rows."),
        ("Rate limits", "Each request counts."),
    ];
    let found = |query, synonyms: &Synonyms| {
        Vec::from_iter(rank(texts, query, synonyms).iter().map(|text| text.at))
    };
    let (none, own) = (Synonyms::default(), Synonyms::from_iter([["PR", "pull request"]]));
    assert_eq!(found("slow download", &none), [1]);
    assert!(found("my PR", &none).is_empty());
    assert_eq!(found("my PR", &own), [0]);
    assert!(found("fix the thing", &own).is_empty());
    assert!(rank([("", ""); 0], "anything", &none).is_empty());
}
