//! Holding text to a hard token cap.

use plaintext::{TokenCounter, printable, shown};

/// A token cap and the counter that it is measured with.
#[derive(Clone, Debug)]
pub(crate) struct Cap {
    pub(crate) tokens: usize,
    pub(crate) counter: TokenCounter,
}

impl Cap {
    pub(crate) fn of(&self, tokens: usize) -> Self {
        Self { tokens, counter: self.counter.clone() }
    }

    /// `text` as a model may see it, or as much of its start as fits beside a line that says what
    /// is missing and `remedy`.
    pub(crate) fn fit(&self, text: &str, remedy: &str) -> String {
        self.fit_as_written(&shown(text), remedy)
    }

    /// The same for lines that the caller has named, and could as well read from their file.
    pub(crate) fn fit_as_written(&self, text: &str, remedy: &str) -> String {
        let text = printable(text.trim_end());
        if self.holds(&text) {
            return text.into_owned();
        }
        let with_notice = |kept: &str| {
            let lines = text[kept.len()..].trim_start().lines().count();
            format!(
                "{kept}\n[cut: {lines} more {}; {remedy}]",
                if lines == 1 { "line" } else { "lines" }
            )
        };
        let fitted = self.counter.fit_text(&text, self.tokens, |start| {
            let line_end = start.rfind('\n').filter(|end| 2 * end > start.len());
            with_notice(start[..line_end.unwrap_or(start.len())].trim_end())
        });
        if let Some((_, reply)) = fitted {
            return reply;
        }
        let notices = ["[cut: raise tokens]", "[cut]"];
        notices.into_iter().find(|notice| self.holds(notice)).unwrap_or_default().to_owned()
    }

    /// `text` as one line, with `…` in place of what does not fit.
    pub(crate) fn clip(&self, text: &str) -> String {
        let text = plaintext::one_line(text);
        let shown = self.counter.cut(&text, self.tokens);
        [shown, if shown.len() < text.len() { "…" } else { "" }].concat()
    }

    pub(crate) fn holds(&self, text: &str) -> bool {
        self.counter.fits(text, self.tokens)
    }
}

/// Divides `total` among `wants`: small wants are met in full, and the others share the rest equally.
pub(crate) fn share(total: usize, wants: &[usize]) -> Vec<usize> {
    let mut order: Vec<_> = (0..wants.len()).collect();
    order.sort_by_key(|&index| wants[index]);
    let mut shares = vec![0; wants.len()];
    let mut left = total;
    for (served, index) in order.into_iter().enumerate() {
        shares[index] = wants[index].min(left / (wants.len() - served));
        left -= shares[index];
    }
    shares
}
