//! Telling the work in a prompt from what else arrives as one.

const POLITE: [&str; 18] = [
    "and", "can", "could", "great", "just", "let's", "lets", "now", "ok", "okay", "please", "then",
    "thanks", "yes", "you", "go", "ahead", "good",
];
/// These start a git chore whatever follows.
const GIT_VERBS: [&str; 7] = ["git", "gh", "rebase", "stash", "squash", "amend", "cherry-pick"];
/// These start one only before a word of [`GIT_THINGS`] or [`GIT_NOUNS`]: "push notifications fail"
/// is work.
const GIT_OR_PLAIN_VERBS: [&str; 11] = [
    "check", "checkout", "commit", "merge", "pull", "push", "reset", "revert", "stage", "switch",
    "undo",
];
/// These need a word of [`GIT_THINGS`]: "make the main page faster" is work.
const PLAIN_VERBS: [&str; 5] = ["create", "delete", "make", "open", "tag"];
const GIT_THINGS: [&str; 5] = ["branch", "branches", "commit", "commits", "pr"];
const GIT_NOUNS: [&str; 9] =
    ["change", "changes", "develop", "head", "main", "master", "origin", "trunk", "upstream"];
/// A noun further from the verb than this is not its object.
const NEAR: usize = 4;

/// What the person wrote, if anything.
pub(super) fn work_in(prompt: &str) -> Option<String> {
    Some(without_notifications(prompt)).filter(|text| !text.trim().is_empty())
}

/// Hosts wrap their own messages in tags such as `<task-notification>` or `<ide_selection>`, at the
/// start of a line. No HTML element has such a name.
fn without_notifications(prompt: &str) -> String {
    let (mut kept, mut closing) = (String::new(), None);
    for line in prompt.split_inclusive('\n') {
        closing = closing.or_else(|| Some(format!("</{}>", host_tag(line, prompt)?)));
        match closing.as_deref().map(|closing| line.split_once(closing)) {
            None => kept += line,
            Some(None) => {}
            Some(Some((_, rest))) => {
                kept += rest;
                closing = None;
            }
        }
    }
    kept
}

fn host_tag<'a>(line: &'a str, prompt: &str) -> Option<&'a str> {
    let name = line.trim_start().strip_prefix('<')?.split(['>', ' ']).next()?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte));
    let is_hosts = is_name && name.contains(['-', '_']) && !name.starts_with("pasted");
    (is_hosts && prompt.contains(&format!("</{name}>"))).then_some(name)
}

pub(super) fn is_git_chore(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    let words =
        text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut words = words.skip_while(|word| POLITE.contains(word));
    let verb = words.next().unwrap_or_default();
    let near = Vec::from_iter(words.take(NEAR));
    let has = |nouns: &[&str]| near.iter().any(|word| nouns.contains(word));
    // More lines bring a log or a trace, which is work.
    !text.contains('\n')
        && (GIT_VERBS.contains(&verb)
            || matches!((verb, &near[..]), ("commit", ["this" | "that" | "it" | "everything", ..]))
            || (GIT_OR_PLAIN_VERBS.contains(&verb) && (has(&GIT_THINGS) || has(&GIT_NOUNS)))
            || (PLAIN_VERBS.contains(&verb) && has(&GIT_THINGS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hosts_message_is_removed_and_the_persons_words_stay() {
        let notice =
            "<task-notification>\n<summary>Agent \"build\" done</summary>\n</task-notification>";
        assert_eq!(work_in(notice), None);
        assert_eq!(work_in(&format!("{notice}\nfix the kiln")).unwrap().trim(), "fix the kiln");
        assert_eq!(work_in("<ide_opened_file>a.rs</ide_opened_file> why?").unwrap(), " why?");
        for prompt in ["<div>the kiln</div>", "<kiln-dial> does not turn"] {
            assert_eq!(work_in(prompt).unwrap(), prompt);
        }
    }

    #[test]
    fn a_git_chore_is_no_work_but_its_words_can_be() {
        for chore in [
            "git checkout main and pull",
            "OK, please push the kiln branch.",
            "squash it",
            "commit this with a sensible message",
            "make a new branch for this",
            "undo the last commit",
            "reset to origin",
        ] {
            assert!(is_git_chore(chore), "{chore}");
        }
        for work in [
            "push notifications fail",
            "checkout is slow",
            "git push fails:\npanic in hook",
            "make the main page faster",
            "check the error message",
            "checkout fails for vouchers since the last change",
            "reset links expire too early",
        ] {
            assert!(!is_git_chore(work), "{work}");
        }
    }
}
