//! Small pieces of English that several reports share.

use plaintext::one_line;

/// The items on one line, with commas between them.
pub(crate) fn listed(items: impl IntoIterator<Item: AsRef<str>>) -> String {
    let mut line = String::new();
    for item in items {
        line.extend([if line.is_empty() { "" } else { ", " }, &one_line(item.as_ref())]);
    }
    line
}

/// The first `most` items, and how many more there are.
pub(crate) fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let first = listed(items.iter().take(most));
    match items.len().saturating_sub(most) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
