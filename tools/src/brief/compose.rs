//! Fitting the parts of a brief into one token cap.

use plaintext::shown;

use super::{Briefing, Section};
use crate::call::Call;
use crate::cap::share;

/// With less, a part would be only its notice of a cut, so the last parts give way instead.
const LEAST_TOKENS: usize = 24;

/// A section before it is cut.
pub(super) struct Part {
    pub(super) section: Section,
    pub(super) heading: &'static str,
    /// The tool that gives more of it.
    pub(super) tool: &'static str,
}

/// Gives each part its share of the cap, so that a long one cannot push another out.
pub(super) fn compose(mut parts: Vec<Part>, call: &Call<'_>) -> Briefing {
    let count = |text: &str| call.cap.counter.count(text);
    let heading = |part: &Part| format!("## {}\n", part.heading);
    // A line that is quoted from the project must not pass for one of our headings.
    for Part { section: Section { text, .. }, .. } in &mut parts {
        let lines = shown(text).replace(['\u{2028}', '\u{2029}'], "\n");
        let indent = |line: &str| if line.trim_start().starts_with("##") { "    " } else { "" };
        *text = Vec::from_iter(lines.lines().map(|line| [indent(line), line].concat())).join("\n");
    }
    let mut dropped = Vec::new();
    let (shares, notice) = loop {
        let notice = match dropped.is_empty() {
            true => String::new(),
            false => format!("[cut: see {}]", dropped.join(", ")),
        };
        let headings: usize = parts.iter().map(|part| count(&heading(part)) + count("\n\n")).sum();
        let wants: Vec<_> = parts.iter().map(|part| count(&part.section.text)).collect();
        let shares = share(call.cap.tokens.saturating_sub(headings + count(&notice)), &wants);
        let is_cramped =
            shares.iter().zip(&wants).any(|(share, want)| *share < LEAST_TOKENS.min(*want));
        match parts.pop_if(|_| is_cramped) {
            Some(part) => dropped.insert(0, part.tool),
            None => break (shares, notice),
        }
    };
    let mut whole = String::new();
    let mut sections = Vec::new();
    for (part, tokens) in parts.into_iter().zip(shares) {
        let text = call.cap.of(tokens).fit(&part.section.text, &format!("see {}", part.tool));
        whole.extend([&heading(&part), &text, "\n\n"]);
        sections.push(Section { text, ..part.section });
    }
    whole += &notice;
    if whole.is_empty() {
        whole += "Nothing to report: there is no task here, and no code, note or page matches.";
    }
    let text = call.cap.fit(&whole, "raise the tokens");
    Briefing { tokens: count(&text), text, sections }
}
