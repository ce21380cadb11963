//! The two sides of a file in which a merge left conflict markers.

/// The file as "our" side and "their" side would have it, or `None` if it has no conflict.
///
/// Each also has the changes of the other that merged cleanly.
pub(crate) fn sides(text: &str) -> Option<[String; 2]> {
    memchr::memmem::find(text.as_bytes(), b"<<<<<<<")?;
    // The sides that the next line belongs to. The common ancestor's lines belong to neither.
    let (mut sides, mut takers, mut has_conflict) = ([String::new(), String::new()], 0..2, false);
    for line in text.split_inclusive('\n') {
        match (line.trim_end().split(' ').next(), takers.len() < 2) {
            (Some("<<<<<<<"), false) => takers = 0..1,
            (Some("|||||||"), true) => takers = 0..0,
            (Some("======="), true) => takers = 1..2,
            (Some(">>>>>>>"), true) => (takers, has_conflict) = (0..2, true),
            _ => sides[takers.clone()].iter_mut().for_each(|side| side.push_str(line)),
        }
    }
    (has_conflict && takers.len() == 2).then_some(sides)
}
