use std::fmt;
use std::str::FromStr;

use plaintext::json;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::{Error, Result};

/// A phase of the workflow. Files hold its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// 0: finding out what the problem is.
    Discovery,
    /// 1: requirements.
    Prd,
    /// 2: architecture.
    TechSpec,
    /// 3: planning.
    ImplPlan,
    /// 4: coding.
    Development,
    /// 5: testing and release.
    Qa,
}

/// The task's phase differs from that of `.aid/state.json`, which wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PhaseMismatch {
    /// The phase of the task.
    pub context: Phase,
    /// The phase of `.aid/state.json`.
    pub state: Phase,
}

impl Phase {
    const ALL: [Self; 6] =
        [Self::Discovery, Self::Prd, Self::TechSpec, Self::ImplPlan, Self::Development, Self::Qa];

    /// Its number, from 0 to 5.
    pub fn number(self) -> u8 {
        self as u8
    }

    /// Its name, such as `Tech Spec`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Discovery => "Discovery",
            Self::Prd => "PRD",
            Self::TechSpec => "Tech Spec",
            Self::ImplPlan => "Impl Plan",
            Self::Development => "Development",
            Self::Qa => "QA",
        }
    }

    pub(crate) fn from_json(value: &Value) -> Option<Self> {
        match json::integer(value) {
            Some(number) => u8::try_from(number).ok()?.try_into().ok(),
            // AID also writes `4-development`, and longer names for two phases.
            None => match value.as_str()? {
                "implementation-plan" => Some(Self::ImplPlan),
                "qa-ship" | "QA & Ship" => Some(Self::Qa),
                text => text
                    .parse()
                    .ok()
                    .or_else(|| text.split_once('-')?.0.parse::<u8>().ok()?.try_into().ok()),
            },
        }
    }
}

impl TryFrom<u8> for Phase {
    type Error = Error;

    fn try_from(number: u8) -> Result<Self> {
        Self::ALL.get(usize::from(number)).copied().ok_or(NO_SUCH_PHASE)
    }
}

/// Reads a number or a name, in any case: `2`, `tech-spec`.
impl FromStr for Phase {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        let text = plain(text);
        let text = text.strip_prefix("phase").unwrap_or(&text);
        let named = |phase: &Self| text == plain(phase.name()) || text == phase.to_string();
        Self::ALL.into_iter().find(named).ok_or(NO_SUCH_PHASE)
    }
}

const NO_SUCH_PHASE: Error = Error::Invalid {
    what: "a phase",
    expected: "0 (Discovery), 1 (PRD), 2 (Tech Spec), 3 (Impl Plan), 4 (Development) or 5 (QA)",
};

/// Its number.
impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl Serialize for Phase {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}

impl PhaseMismatch {
    pub(crate) fn between(context: Option<Phase>, state: Option<Phase>) -> Option<Self> {
        Some(Self { context: context?, state: state? }).filter(|_| context != state)
    }

    /// The mismatch, and whether it has been put right.
    pub(crate) fn describe(&self, synced: bool) -> String {
        let Self { context, state } = self;
        let outcome = if synced {
            format!("Syncing to Phase {state}...")
        } else {
            format!("The next update syncs to Phase {state}.")
        };
        format!("Context: Phase {context}\nState: Phase {state}\n{outcome}")
    }
}
