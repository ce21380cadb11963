//! Notes for free text.

use knowledge_index::{Index, Note};

fn note(path: &str, tags: &[&str], hints: &[&str]) -> Note {
    Note::new(path, "").with_tags(tags).with_hints(hints)
}

fn mentioned(index: &Index, text: &str) -> Vec<String> {
    index.surface(text).unwrap().files.into_iter().map(|file| file.path).collect()
}

#[test]
fn a_note_needs_two_distinct_tags_or_one_whole_hint() {
    let notes = [
        note("app.md", &["react-native", "java", "c++", "it"], &[]),
        note("ops.md", &["kubernetes", "dns"], &["cold start after deploy"]),
        note("kiln.md", &["窯", "温度"], &["釉薬の割れ"]),
    ];
    let index = Index::builder().notes(notes).alias("k8s", "kubernetes").build().unwrap();
    let cases: &[(&str, &[&str])] = &[
        ("DNS fails in k8s.", &["ops.md"]),
        ("k8s, Kubernetes and more kubernetes", &[]),
        ("dns and java", &[]),
        ("Why the Cold-Start after\ndeploy?", &["ops.md"]),
        ("a cold start", &[]),
        ("React Native calls C++", &["app.md"]),
        ("react-native with JavaScript, in C; is it slow?", &[]),
        ("この窯の温度は", &["kiln.md"]),
        ("また釉薬の割れが", &["kiln.md"]),
        ("", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(mentioned(&index, text), *expected, "{text}");
    }
    let surfaced = index.surface("dns: cold start after deploy").unwrap();
    assert_eq!(surfaced.files[0].matched_tags, ["dns"]);
    assert_eq!(
        surfaced.to_string(),
        "1. ops.md — ops [kubernetes, dns] [hint: cold start after deploy]"
    );
}

#[test]
fn rare_tags_rank_higher_five_at_most_and_none_twice() {
    let common = (0..3000).map(|number| note(&format!("{number:04}.md"), &["api", "web"], &[]));
    let rare = [note("y.md", &["api", "grpc"], &[]), note("z.md", &["api", "web", "grpc"], &[])];
    let index = Index::builder().notes(common).notes(rare).build().unwrap();
    let text = "the web api over grpc";
    assert_eq!(mentioned(&index, text), ["z.md", "y.md", "0000.md", "0001.md", "0002.md"]);
    let unseen = index.surface_unseen(text, |path| path != "2999.md").unwrap();
    assert_eq!(Vec::from_iter(unseen.files.iter().map(|file| &*file.path)), ["2999.md"]);
    assert!(index.surface(&"x".repeat((64 << 10) + 1)).is_err());
}

#[test]
fn a_title_an_alias_or_a_description_counts_when_enough_of_it_stands_together() {
    let files = crate::support::memory(&[
        ("keys.md", "# Rotating the signing keys"),
        ("email.md", "# Email"),
        ("pool.md", "---\naliases: [PgBouncer, /old/url/]\n---\n# Limits"),
        ("bill.md", "---\ndescription: Why customers are charged twice after a retry\n---\n# Bill"),
        ("label.md", "---\ntags: [a, b]\n---\n# Shipping label printer"),
    ]);
    crate::support::rebuild(&files);
    let index = Index::load(files, &knowledge_index::Options::new()).unwrap();
    let far_apart = format!("rotate the {} key", "glazed stoneware teapot ".repeat(4));
    let cases: &[(&str, &[&str])] = &[
        ("how do I rotate a key?", &["keys.md"]),
        (&far_apart, &[]),
        ("email me the key", &[]),
        ("pgbouncer drops me", &["pool.md"]),
        ("the old url", &[]),
        ("a customer was charged twice", &["bill.md"]),
        ("retry for the customer", &[]),
        ("the shipping label", &[]),
        ("the printer for shipping labels", &["label.md"]),
    ];
    for (text, expected) in cases {
        assert_eq!(mentioned(&index, text), *expected, "{text}");
    }
    assert!(index.surface_unseen("rotate a key", |_| true).unwrap().files.is_empty());
}
