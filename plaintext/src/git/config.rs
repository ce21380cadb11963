//! The syntax of git's config files.

/// Each `section.subsection.name` with its value. Sections and names are in lower case.
pub(crate) fn entries(text: &str) -> Vec<(String, String)> {
    let (mut section, mut entries) = (String::new(), Vec::new());
    for line in text.replace("\\\r\n", "").replace("\\\n", "").lines() {
        let mut line = line.trim();
        if let Some(header) = line.strip_prefix('[') {
            let end = header.find("\"]").map(|at| at + 1).or(header.find(']'));
            let Some(end) = end else { continue };
            let (name, sub) = header[..end].split_once('"').unwrap_or((&header[..end], ""));
            section = name.trim().to_ascii_lowercase();
            if let Some(sub) = sub.strip_suffix('"') {
                section.extend([".", sub]);
            }
            line = header[end + 1..].trim_start();
        }
        if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let (name, rest) = line.split_once('=').unwrap_or((line, "true"));
            entries.push((format!("{section}.{}", name.trim().to_ascii_lowercase()), value(rest)));
        }
    }
    entries
}

pub(crate) fn is_true(value: &str) -> bool {
    !["", "0", "false", "no", "off"].iter().any(|no| value.eq_ignore_ascii_case(no))
}

/// The text before any comment, without quotes and escapes.
fn value(text: &str) -> String {
    let (mut value, mut is_quoted, mut chars) = (String::new(), false, text.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '\\' => value.extend(chars.next()),
            '#' | ';' if !is_quoted => break,
            _ => value.push(c),
        }
    }
    value.trim().to_owned()
}
