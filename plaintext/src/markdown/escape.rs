use std::borrow::Cow;

use pulldown_cmark::{Event, Tag};

use super::{Comments, parser};

/// `text` on one line, escaped so that it is only text in a list item, heading or table cell.
pub fn escape_inline(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::with_capacity(line.len());
    for (at, c) in line.char_indices().filter(|(_, c)| !c.is_control()) {
        let (before, after) =
            (line[..at].chars().next_back(), line[at + c.len_utf8()..].chars().next());
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' => true,
            '_' => {
                !before.is_some_and(char::is_alphanumeric)
                    || !after.is_some_and(char::is_alphanumeric)
            }
            '#' => before.is_none_or(|c| c == ' '),
            '%' => before == Some('%'),
            '&' => after.is_some_and(|c| c == '#' || c.is_ascii_alphabetic()),
            '>' | '-' | '+' | '=' | '~' => escaped.is_empty(),
            '.' | ')' => at == digits && digits > 0 && after.is_none_or(|c| c == ' '),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Markdown that cannot leave the section that it is written into: it starts no section and
/// leaves no fence or comment open. Text that is already so comes back as it is.
///
/// The caller puts a blank line before and after it.
pub fn contain(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    // An escaped heading can join the lines around it into something new, hence the rounds.
    for _ in 0..3 {
        if is_contained(&text) {
            return text;
        }
        text = repair(&text).into();
    }
    // Whatever is open inside a quote ends with it.
    let lines: Vec<_> =
        text.lines().map(|line| format!("> {}", line.replace('%', "\\%"))).collect();
    lines.join("\n").into()
}

const NEXT_SECTION: &str = "\n\n# %%next%%\n";

fn is_contained(text: &str) -> bool {
    let followed = format!("{text}{NEXT_SECTION}");
    let next = text.len() + 2;
    let starts: Vec<_> = top_level(&followed)
        .filter(|(tag, _)| matches!(tag, Tag::Heading { .. }))
        .map(|(_, range)| range.start)
        .collect();
    starts == [next] && !Comments::find(&followed).hide(next)
}

fn top_level(text: &str) -> impl Iterator<Item = (Tag<'_>, std::ops::Range<usize>)> {
    let mut done = 0;
    parser(text).filter_map(move |(event, range)| match event {
        Event::Start(tag) if range.start >= done => {
            done = range.end;
            Some((tag, range))
        }
        _ => None,
    })
}

/// Escapes headings, and closes or escapes what runs past the end.
fn repair(text: &str) -> String {
    let followed = format!("{text}{NEXT_SECTION}");
    let mut escapes = Vec::new();
    let mut closing = String::new();
    for (tag, range) in top_level(&followed).filter(|(_, range)| range.start < text.len()) {
        let block = followed[range.clone()].trim_end();
        let runs_on = range.end == followed.len();
        match tag {
            Tag::Heading { .. } => {
                let last_line = block.rsplit('\n').next().unwrap_or(block).trim_start();
                escapes.push(range.start + block.len() - last_line.len());
            }
            Tag::CodeBlock(_) if runs_on => {
                let fence = block.chars().take_while(|c| block.starts_with(*c));
                closing = std::iter::once('\n').chain(fence).collect();
            }
            Tag::HtmlBlock if runs_on => escapes.extend(block.find('<').map(|at| range.start + at)),
            _ => {}
        }
    }
    let comments = Comments::find(&followed).0;
    let open =
        comments.iter().find(|comment| comment.start < text.len() && comment.end > text.len());
    escapes.extend(open.map(|comment| comment.start + 1));
    escapes.sort_unstable();

    let mut repaired = String::with_capacity(text.len() + escapes.len() + closing.len());
    let mut done = 0;
    for at in escapes {
        repaired.extend([&text[done..at], "\\"]);
        done = at;
    }
    repaired + &text[done..] + &closing
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::markdown::{blocks, headings, links};

    #[test]
    fn only_what_would_escape_is_changed() {
        for (text, contained) in [
            ("costs $1, ${x} or $&\n\n- *a*\n\n```\n# b\n```", None),
            ("one\n## Sources\ntwo", Some("one\n\\## Sources\ntwo")),
            ("Sources\n---", Some("Sources\n\\---")),
            ("~~~~rust\nopen", Some("~~~~rust\nopen\n~~~~")),
            ("<!-- open", Some("\\<!-- open")),
            ("50%% off", Some("50%\\% off")),
        ] {
            assert_eq!(contain(text), contained.unwrap_or(text));
        }
    }

    #[test]
    fn ordinary_text_needs_no_escapes() {
        let text = "Retry order_id 3.5 times (50%) in C# - or not.";
        assert_eq!(escape_inline(text), text);
    }

    const MARKUP: &str = "(#|## |\n|\n\n|\r|```|~~~|<!--|-->|<pre>|%%|%|---|=|> |- |1\\. |    |\t|\\[\\[|\\]\\]|\\||\\\\|é|a| ){0,14}";

    proptest! {
        #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn later_sections_stay_sections(text in MARKUP) {
            let note = format!("## A\n\n{}\n\n## B\n\n%% c %%\n", contain(&text));
            let found: Vec<_> = headings(&note).into_iter().map(|heading| heading.text).collect();
            prop_assert_eq!(found, ["A", "B"]);
        }

        #[test]
        fn escaped_text_stays_one_item(text in MARKUP) {
            let note = format!("- {} x\n", escape_inline(&text));
            prop_assert_eq!(blocks(&note).len(), 1);
            prop_assert!(links(&note).is_empty());
        }
    }
}
