//! Linear models over named features, whose weights are fitted offline and compiled in.
//!
//! A candidate's logit is the [`dot`] product of its features with the weights, and [`softmax`]
//! turns the logits of rivals into probabilities.

/// The sum of each feature's value times its weight.
#[inline]
pub fn dot(values: &[f32], weights: &[f32]) -> f32 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

/// Adds one feature to every candidate's sum: its value, but no less than `least`, times `weight`.
///
/// ```
/// let mut logits = [1.0, 1.0];
/// orienteer_search::model::add_feature(&mut logits, &[0.5, -2.0], 0.0, 4.0);
/// assert_eq!(logits, [3.0, 1.0]);
/// ```
// Compiled here, it is vectorised even for a caller that is optimised for size.
#[inline(never)]
pub fn add_feature(sums: &mut [f32], values: &[f32], least: f32, weight: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value.max(least));
}

/// Turns `logits` into probabilities, in place.
///
/// There are `none` more choices with logit 0: 1 lets "none of them" compete. Returns their probability.
///
/// ```
/// let mut logits = [0.0, 0.0, 0.0];
/// assert_eq!(orienteer_search::model::softmax(&mut logits, 1), 0.25);
/// assert_eq!(logits, [0.25; 3]);
/// ```
pub fn softmax(logits: &mut [f32], none: usize) -> f32 {
    let top = logits.iter().copied().fold(if none > 0 { 0.0 } else { f32::MIN }, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - top).exp());
    let of_none = if none > 0 { none as f32 * (-top).exp() } else { 0.0 };
    let total = (logits.iter().sum::<f32>() + of_none).max(f32::MIN_POSITIVE);
    logits.iter_mut().for_each(|odds| *odds /= total);
    of_none / total
}

/// One labelled choice among candidates, for `cargo xtask fit`. It may change in any release.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
#[allow(clippy::exhaustive_structs)]
pub struct Example {
    /// Each candidate's features.
    pub rows: Vec<Vec<f32>>,
    /// The right candidates. If there is none, the example counts only if it `may_be_none`.
    pub right: Vec<usize>,
    /// Whether "none of them" is a choice too. With one row, this is logistic regression.
    pub may_be_none: bool,
}

impl Example {
    /// Each candidate's probability, and that of a right choice.
    pub fn probabilities(&self, weights: &[f32]) -> (Vec<f32>, f32) {
        let mut all = Vec::from_iter(self.rows.iter().map(|row| dot(row, weights)));
        let of_none = softmax(&mut all, self.may_be_none.into());
        let right = match self.right.is_empty() {
            true => of_none,
            false => self.right.iter().map(|&row| all[row]).sum(),
        };
        (all, right.max(f32::MIN_POSITIVE))
    }
}

/// Declares a struct with an `f32` for each feature, to hold either their values or their weights.
///
/// The second form also declares an enum, to index a row of values by.
///
/// ```
/// orienteer_search::features! {
///     /// What tells the right page.
///     struct Page { text, title, }
/// }
/// orienteer_search::features! {
///     enum Feature, struct Weights { Text: text, Path: path, }
/// }
///
/// assert_eq!(Page { text: 0.5, title: 1.0 }.dot(&Page { text: 4.0, title: 1.0 }), 3.0);
/// const WEIGHTS: [f32; Feature::COUNT] = Weights { path: 2.0, ..Weights::ZERO }.to_array();
/// assert_eq!(WEIGHTS[Feature::Path as usize], 2.0);
/// ```
#[macro_export]
macro_rules! features {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $vis struct $name {
            $($(#[$field_doc])* pub(crate) $field: f32,)*
        }

        #[allow(dead_code)]
        impl $name {
            /// The names of the features, in order.
            $vis const NAMES: &'static [&'static str] = &[$(stringify!($field)),*];
            /// How many there are.
            $vis const COUNT: usize = Self::NAMES.len();
            /// Every value 0.
            $vis const ZERO: Self = Self { $($field: 0.0,)* };

            /// The values, in that order.
            $vis const fn to_array(self) -> [f32; $name::COUNT] {
                [$(self.$field),*]
            }

            /// Takes values in that order. Those that are missing are 0.
            $vis fn from_slice(values: &[f64]) -> Self {
                let mut values = values.iter();
                Self { $($field: values.next().map_or(0.0, |value| *value as f32),)* }
            }

            /// The values that lie `share` of the way to `other`.
            $vis fn toward(self, other: Self, share: f32) -> Self {
                Self { $($field: self.$field * (1.0 - share) + other.$field * share,)* }
            }

            /// The logit of these values under `weights`.
            $vis fn dot(&self, weights: &Self) -> f32 {
                $crate::model::dot(&self.to_array(), &weights.to_array())
            }
        }
    };
    (
        $(#[$doc:meta])* $vis:vis enum $feature:ident, $weights_vis:vis struct $weights:ident {
            $($(#[$field_doc:meta])* $variant:ident: $field:ident,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $feature {
            $($(#[$field_doc])* $variant,)*
        }

        #[allow(dead_code)]
        impl $feature {
            /// The names of the features, in order.
            $vis const NAMES: &'static [&'static str] = $weights::NAMES;
            /// How many there are.
            $vis const COUNT: usize = $weights::COUNT;
        }

        $crate::features! {
            /// A weight for each feature.
            $weights_vis struct $weights { $($field,)* }
        }
    };
}
