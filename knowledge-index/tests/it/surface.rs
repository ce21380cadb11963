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
