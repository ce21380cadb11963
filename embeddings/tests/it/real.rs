//! With `Xenova/all-MiniLM-L6-v2`, in the folder that `ORIENTEER_TEST_MODEL` names.

use std::ops::ControlFlow;
use std::sync::Arc;

use orienteer_embeddings::{Embeddings, Extent, Model};
use vault_qa::{Memory, Options, ReadOptions, Vault};

fn model() -> Model {
    Model::open(std::env::var_os("ORIENTEER_TEST_MODEL").expect("it names the model's folder"))
        .unwrap()
}

/// The expected values are those of Python's tokenizers 0.23 and onnxruntime 1.32.
#[test]
#[ignore = "needs the real model"]
fn ids_and_vectors_match_the_reference() {
    let (model, text) = (model(), "The Café's kiln (窯) reaches 1,280°C; see max_temp.");
    #[rustfmt::skip]
    let ids = [
        101, 1996, 7668, 1005, 1055, 11382, 19666, 1006, 100, 1007, 6561, 1015, 1010, 13427, 7737,
        2278, 1025, 2156, 4098, 1035, 8915, 8737, 1012, 102,
    ];
    assert_eq!(model.tokenize(text).unwrap(), ids);
    let start = [-0.0061, -0.0115, -0.0601, 0.0393, -0.0509, -0.0249, -0.0117, -0.0015, 0.0226];
    let plain = model.embed_passage(text).unwrap();
    model.prepare_for_many().unwrap();
    for vector in [plain, model.embed_passage(text).unwrap()] {
        assert_eq!(vector.len(), 384);
        // Rounding in quantized layers differs from one processor to the next.
        assert!(
            vector.iter().zip(start).all(|(ours, theirs)| (ours - theirs).abs() < 0.015),
            "{vector:?}"
        );
    }
}

#[test]
#[ignore = "needs the real model"]
fn questions_in_other_words_find_their_pages() {
    let cases = [
        ("returns.md", "Customers get a refund within thirty days.", "Can I have my money back?"),
        ("hours.md", "The studio closes at 8 pm on weekdays.", "How late is the shop open?"),
        ("safety.md", "Wear a respirator against silica dust.", "What protects my lungs?"),
        (
            "login.md",
            "Reset a forgotten password by email.",
            "Why can I not sign in to my account?",
        ),
    ];
    let files = Memory::from_iter(cases.map(|(path, text, _)| (path, text)));
    let embeddings = Arc::new(Embeddings::new(model(), &files, &ReadOptions::new()));
    let vault = Vault::load(files, &Options::new().retriever(embeddings.clone())).unwrap();
    embeddings.update(vault.corpus(), Extent::All, |_| ControlFlow::Continue(())).unwrap();
    for (path, _, question) in cases {
        assert_eq!(vault.ask(question).unwrap().leads[0], path, "{question}");
    }
}
