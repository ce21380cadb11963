//! Single lines of Markdown's extensions.

/// What follows three or more of `mark`.
pub(super) fn after_marks(text: &str, mark: char) -> Option<&str> {
    Some(text.trim_start_matches(mark)).filter(|rest| rest.len() + 3 <= text.len())
}

/// The name and argument of MyST's `{name} argument`. R Markdown's `{r}` is code.
pub(super) fn myst(text: &str) -> Option<(&str, &str)> {
    let (name, argument) = text.strip_prefix('{')?.split_once('}')?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || b"-:".contains(&byte));
    let is_language =
        ["r", "python", "julia", "bash", "sh", "sql", "ojs", "js", "dot"].contains(&name);
    (is_name && !name.is_empty() && !is_language).then(|| (name, argument.trim()))
}

/// The name and settings of a line that is one `{% shortcode %}`, `{{< one >}}` or `{{% one %}}`.
pub(super) fn shortcode(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{')?.strip_suffix('}')?.trim_matches(['{', '}']);
    let inner = inner.strip_prefix(['%', '<'])?.strip_suffix(['%', '>'])?.trim_matches(['-', ' ']);
    (!inner.contains('}')).then(|| inner.split_at(inner.find(' ').unwrap_or(inner.len())))
}

/// Whether a line is one of Logseq's `key:: value`. Outside a block of a list it is a field for
/// Dataview, and a fact, unless Logseq wrote it itself.
pub(super) fn is_property(text: &str, in_block: bool) -> bool {
    const OWN: [&str; 5] = ["id", "collapsed", "heading", "background-color", "template"];
    let text = text.strip_prefix("- ").unwrap_or(text);
    let is_in_key =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte) || !byte.is_ascii();
    let (key, rest) = text.split_at(text.bytes().take_while(is_in_key).count());
    (rest == "::" || rest.starts_with(":: "))
        && (in_block
            || OWN.contains(&key)
            || key.starts_with("logseq.")
            || key.starts_with("query-"))
}

/// A line without the `^id` of Obsidian's block, or the `{#id}` of a heading.
pub(super) fn without_id(text: &str) -> &str {
    if text.starts_with('#') && text.ends_with('}') {
        let anchor =
            text.rsplit_once('{').filter(|(_, id)| id.trim_start().starts_with(['#', ':']));
        return anchor.map_or(text, |(heading, _)| heading.trim_end());
    }
    let before = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    // In `10 ^2` it is a power.
    let is_id = text.len() - before.len() > 2 || text[before.len()..].contains(char::is_alphabetic);
    let rest =
        before.strip_suffix('^').filter(|rest| is_id && (rest.is_empty() || rest.ends_with(' ')));
    rest.map_or(text, str::trim_end)
}
