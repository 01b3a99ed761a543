//! How well each method tells whether two screenshots show the same screen.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;

use super::tour::{Shot, shots_in};
use super::{BenchError, View};
use crate::vision::identity::{Description, Evidence, Judge, Method, Thresholds};
use crate::vision::{Eyes, SightSettings, image_file};

/// Counts over the pairs that are the same or were said to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    /// The same, and said to be.
    pub joined: usize,
    /// Different, but said to be the same.
    pub wrongly_joined: usize,
    /// The same, but said to differ.
    pub wrongly_parted: usize,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

impl Tally {
    /// From the truth and the verdict for each pair.
    fn of(outcomes: impl Iterator<Item = (bool, bool)>) -> Self {
        let mut counts = [[0; 2]; 2];
        outcomes.for_each(|(truth, said)| counts[usize::from(truth)][usize::from(said)] += 1);
        let [[_, wrongly_joined], [wrongly_parted, joined]] = counts;
        let f1 = 2.0 * joined as f64 / (2 * joined + wrongly_joined + wrongly_parted).max(1) as f64;
        Self { joined, wrongly_joined, wrongly_parted, f1 }
    }
}

/// One method's outcome.
#[derive(Debug, Serialize)]
pub struct MethodScore {
    /// Which one.
    pub method: Method,
    /// With the thresholds that it ships with.
    pub shipped: Tally,
    /// The same, app by app.
    pub by_app: Vec<(String, Tally)>,
    /// With each app judged by thresholds tuned on the other apps, if there are any.
    pub cross_app: Option<Tally>,
    /// The share of screens matched with a second photograph of themselves, in another pose and light.
    pub seen_twice: Option<f64>,
}

/// Two screens of one app.
struct Pair<'a> {
    app: &'a str,
    is_same: bool,
    measure: Measure,
}

/// What a method's thresholds are applied to.
enum Measure {
    Evidence(Evidence),
    Similarity(f32),
}

/// A method's thresholds. Baselines use only the first.
type Setting = [f32; 4];

impl Measure {
    fn says_same(&self, [page, layer, list, template]: Setting) -> bool {
        match self {
            Self::Evidence(evidence) => Thresholds { page, layer, list, template }.verdict(evidence).same,
            Self::Similarity(similarity) => *similarity > page,
        }
    }
}

/// Scores every method on the pairs within each app of `folders`, each of which has a `groups.jsonl`.
pub fn measure(
    folders: &[PathBuf],
    view: View,
    mut on_each: impl FnMut(),
) -> Result<Vec<MethodScore>, BenchError> {
    let methods = Method::value_variants();
    let mut eyes = Eyes::open_for_widgets(&SightSettings::default())?;
    let mut judges = methods.iter().map(|&method| Judge::new(method)).collect::<Result<Vec<_>, _>>()?;
    let mut describe = |screen| -> Result<Vec<Description>, BenchError> {
        let layout = eyes.layout(&screen)?;
        judges.iter_mut().map(|judge| Ok(judge.describe(&screen, &layout)?)).collect()
    };
    let (mut screens, mut matched_again) = (Vec::new(), vec![0.0; methods.len()]);
    for folder in folders {
        for (shot, seed) in shots_in(folder)?.into_iter().zip((0..).step_by(2)) {
            let screenshot = image_file::read(&folder.join(&shot.image))?;
            let descriptions = describe(view.of(&screenshot, seed))?;
            if view == View::Camera {
                for (index, again) in describe(view.of(&screenshot, seed + 1))?.iter().enumerate() {
                    matched_again[index] += f64::from(again.compare(&descriptions[index]).same);
                }
            }
            screens.push((shot, descriptions));
            on_each();
        }
    }
    let seen_twice =
        |index: usize| (view == View::Camera).then(|| matched_again[index] / screens.len() as f64);
    let score = |(index, &method)| MethodScore {
        seen_twice: seen_twice(index),
        ..score(method, &pairs(&screens, index))
    };
    Ok(methods.iter().enumerate().map(score).collect())
}

fn pairs(screens: &[(Shot, Vec<Description>)], method: usize) -> Vec<Pair<'_>> {
    let mut pairs = Vec::new();
    for (index, (a, first)) in screens.iter().enumerate() {
        for (b, second) in &screens[..index] {
            let Some(is_same) = truth(a, b) else { continue };
            let measure = match (&first[method], &second[method]) {
                (Description::Fingerprint(a), Description::Fingerprint(b)) => {
                    Measure::Evidence(Evidence::between(a, b))
                }
                (a, b) => Measure::Similarity(a.compare(b).similarity),
            };
            pairs.push(Pair { app: &a.app, is_same, measure });
        }
    }
    pairs
}

/// `None` for a pair that is not scored: from two apps, unlabelled, or two variants of one family.
fn truth(a: &Shot, b: &Shot) -> Option<bool> {
    let (first, second) = (a.group.as_ref()?, b.group.as_ref()?);
    let is_unsure = first != second && first.split('/').next() == second.split('/').next();
    (a.app == b.app && !is_unsure).then_some(first == second)
}

fn score(method: Method, pairs: &[Pair]) -> MethodScore {
    let Thresholds { page, layer, list, template } = Thresholds::default();
    let shipped = if method == Method::Fingerprint {
        [page, layer, list, template]
    } else {
        [Description::SAME_ABOVE; 4]
    };
    let apps: BTreeSet<_> = pairs.iter().map(|pair| pair.app).collect();
    let of_app = |app| pairs.iter().filter(move |pair| pair.app == app);
    let by_others = apps.iter().flat_map(|&app| {
        let others: Vec<_> = pairs.iter().filter(|pair| pair.app != app).collect();
        outcomes(of_app(app), tuned(&others, method))
    });
    MethodScore {
        method,
        shipped: Tally::of(outcomes(pairs, shipped)),
        by_app: apps.iter().map(|&app| (app.into(), Tally::of(outcomes(of_app(app), shipped)))).collect(),
        cross_app: (apps.len() > 1).then(|| Tally::of(by_others)),
        seen_twice: None,
    }
}

fn outcomes<'a>(
    pairs: impl IntoIterator<Item = &'a Pair<'a>>,
    setting: Setting,
) -> impl Iterator<Item = (bool, bool)> {
    pairs.into_iter().map(move |pair| (pair.is_same, pair.measure.says_same(setting)))
}

/// The thresholds with the best F1, found one at a time. The start owes nothing to the shipped ones,
/// and of equally good values the middle one is taken.
fn tuned(pairs: &[&Pair], method: Method) -> Setting {
    let (places, steps): (&[usize], u16) = match method {
        Method::Fingerprint => (&[0, 1, 2, 3, 0, 1, 2, 3], 20),
        _ => (&[0], 500),
    };
    let mut setting = [0.7; 4];
    for &place in places {
        let try_value = |step| {
            setting[place] = f32::from(step) / f32::from(steps);
            (setting[place], Tally::of(outcomes(pairs.iter().copied(), setting)).f1)
        };
        let mut trials: Vec<_> = (1..steps).map(try_value).collect();
        let best = trials.iter().map(|trial| trial.1).fold(0.0, f64::max);
        trials.retain(|trial| trial.1 == best);
        setting[place] = trials[trials.len() / 2].0;
    }
    setting
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_is_judged_by_the_other_apps_thresholds() {
        let pair = |app, is_same, similarity| Pair { app, is_same, measure: Measure::Similarity(similarity) };
        // Each app could be told perfectly by a threshold of its own, but not by the other's.
        let pairs =
            [pair("a", true, 0.99), pair("a", false, 0.8), pair("b", true, 0.6), pair("b", false, 0.4)];
        let tally = score(Method::AverageHash, &pairs).cross_app.unwrap();
        assert_eq!(tally, Tally { joined: 1, wrongly_joined: 1, wrongly_parted: 1, f1: 0.5 });
    }

    #[test]
    fn variants_of_one_family_and_screens_of_two_apps_are_not_scored() {
        let shot = |app: &str, group: &str| Shot {
            image: String::new(),
            app: app.into(),
            group: Some(group.into()),
            page: None,
        };
        let against = |app, group| truth(&shot("a", "list/empty"), &shot(app, group));
        let verdicts =
            [against("a", "list/empty"), against("a", "menu"), against("a", "list"), against("b", "menu")];
        assert_eq!(verdicts, [Some(true), Some(false), None, None]);
    }
}
