use jiff::tz::TimeZone;
use plaintext::{Limits, ReadOptions, TokenCounter, Wording};

/// How the files are read and shown.
#[derive(Clone, Debug)]
pub struct Options {
    read: ReadOptions,
    pub(crate) zone: TimeZone,
    pub(crate) counter: TokenCounter,
    pub(crate) wording: Wording,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            read: ReadOptions::new(),
            zone: TimeZone::UTC,
            counter: TokenCounter::default(),
            wording: |_| None,
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits on what is read.
    #[must_use]
    pub fn read(mut self, read: ReadOptions) -> Self {
        self.read = read;
        self
    }

    /// Sets the zone of times that other tools wrote without an offset. The default is UTC.
    #[must_use]
    pub fn time_zone(mut self, zone: TimeZone) -> Self {
        self.zone = zone;
        self
    }

    /// Sets how tokens are counted. The default is an estimate that errs high.
    #[must_use]
    pub fn token_counter(mut self, counter: TokenCounter) -> Self {
        self.counter = counter;
        self
    }

    /// Sets how views and updates word what to do next. The default names no command or tool.
    #[must_use]
    pub fn wording(mut self, wording: Wording) -> Self {
        self.wording = wording;
        self
    }

    pub(crate) fn limits(&self) -> &Limits {
        self.read.get_limits()
    }
}
