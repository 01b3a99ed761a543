//! The steps, in pages short enough to open at once however long the run.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Serialize;

use super::graph::ScreenGraph;
use super::picture::Picture;
use crate::run::{Finding, REPORT_FILE, Response, Run, Step, Visit};

pub const STEPS_PER_PAGE: usize = 200;

/// The file of the page with this index, relative to the run folder. Page 0 is the report itself.
pub fn page_file(index: usize) -> String {
    match index {
        0 => REPORT_FILE.to_owned(),
        _ => format!("steps/{:06}.html", index * STEPS_PER_PAGE + 1),
    }
}

/// A link from the report's first page to a step.
pub fn link(number: usize) -> String {
    match number {
        0 => "#steps".to_owned(),
        1..=STEPS_PER_PAGE => format!("#step-{number}"),
        _ => format!("{}#step-{number}", page_file((number - 1) / STEPS_PER_PAGE)),
    }
}

#[derive(Serialize)]
pub struct StepPage<'a> {
    index: usize,
    /// The file and the first step of every page.
    pages: &'a [(String, usize)],
    cards: Vec<StepCard<'a>>,
}

#[derive(Serialize)]
struct StepCard<'a> {
    number: u32,
    gesture: String,
    reason: &'a str,
    secret: bool,
    response: Response,
    rig_s: f64,
    wall_time: Timestamp,
    before: Picture,
    after: Picture,
    /// The screen that the step led to.
    to: Option<String>,
    new_screen: bool,
    isomorphic: bool,
    findings: Vec<String>,
}

pub struct StepPages<'a> {
    run: &'a Run,
    graph: &'a ScreenGraph<'a>,
    pages: Vec<(String, usize)>,
    visits: HashMap<u32, &'a Visit>,
    findings: HashMap<u32, Vec<&'a Finding>>,
}

impl<'a> StepPages<'a> {
    pub fn new(run: &'a Run, graph: &'a ScreenGraph<'a>) -> Self {
        let count = run.steps.len().div_ceil(STEPS_PER_PAGE);
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        for finding in &run.findings {
            findings.entry(finding.step).or_default().push(finding);
        }
        Self {
            run,
            graph,
            pages: (0..count).map(|index| (page_file(index), index * STEPS_PER_PAGE + 1)).collect(),
            visits: run.visits.iter().map(|visit| (visit.step, visit)).collect(),
            findings,
        }
    }

    pub fn count(&self) -> usize {
        self.pages.len()
    }

    pub fn page(&self, index: usize) -> StepPage<'_> {
        let steps = (1..).zip(&self.run.steps).skip(index * STEPS_PER_PAGE).take(STEPS_PER_PAGE);
        let cards = steps.map(|(number, step)| self.card(number, step)).collect();
        StepPage { index, pages: &self.pages, cards }
    }

    fn card(&self, number: u32, step: &'a Step) -> StepCard<'a> {
        let visit = self.visits.get(&number);
        let to = visit.and_then(|visit| self.graph.node(visit.to?));
        let findings = self.findings.get(&number).into_iter().flatten();
        StepCard {
            number,
            gesture: step.gesture.to_string(),
            reason: &step.reason,
            secret: step.secret,
            response: step.response,
            rig_s: step.rig_s,
            wall_time: step.wall_time,
            before: Picture::of_touch(self.run, step),
            after: Picture::new(self.run, step.after),
            to: to.map(|node| node.name()),
            new_screen: to.is_some_and(|node| node.screen.found_at_step == number),
            isomorphic: visit.is_some_and(|visit| visit.isomorphic),
            findings: findings.map(|finding| finding.kind.to_string()).collect(),
        }
    }
}
