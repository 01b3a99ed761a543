//! Builds what a person would touch out of the widgets, rows and cards that were seen.

use calibration::{ScreenPoint, ScreenRect};

use super::WidgetClass::{self, IconButton, Image, Slider, Text, TextButton, TextField};
use super::sightings::{Container, SURE, Sighting, Sightings, reading_order, share_inside};
use super::{Target, TargetKind, Widget};

/// Lengths in points take the screen's shorter side to be a typical phone's.
pub(super) const SHORT_SIDE_PT: f64 = 390.0;
/// An icon or a text that looks this tappable stays a target of its own inside a row or card.
const STANDS_OUT: f32 = 0.5;
/// An icon that ends a row is mostly a button unless it is a chevron; one that starts it seldom is.
const NO_CHEVRON: f32 = 0.15;
const NO_ORNAMENT: f32 = 0.75;
/// How tappable text looks when nothing is known of it, and when it is blue.
const UNKNOWN_TEXT: f32 = 0.3;
const BLUE_TEXT: f32 = 0.65;
/// In a table, each cell may do something of its own, with this likelihood.
const TABLE_CELL: f32 = 0.35;
const FEWEST_TABLE_COLUMNS: usize = 3;
const FARTHEST_CAPTION_PT: f64 = 36.0;
const SMALLEST_GROUP: usize = 3;

/// `aspect` is the screen's width over its height.
pub(super) fn targets(seen: &Sightings, aspect: f64) -> Vec<Target> {
    let on_keyboard = |piece: &Sighting| seen.keyboard.is_some_and(|keys| keys.contains(centre(piece)));
    let (keys, mut loose): (Vec<_>, Vec<_>) = pieces(seen).into_iter().partition(on_keyboard);
    let mut targets: Vec<_> =
        keys.iter().map(|key| Target { kind: TargetKind::Key, ..control(key) }).collect();
    for container in innermost(&seen.containers) {
        let inside = loose.extract_if(.., |piece| container.bounds.contains(centre(piece))).collect();
        targets.extend(contained(container, inside));
    }
    targets.extend(captioned(loose, FARTHEST_CAPTION_PT / SHORT_SIDE_PT / aspect.max(1.0)));
    targets.sort_by(|a, b| reading_order(&a.bounds, &b.bounds));
    group_repeats(&mut targets);
    targets
}

/// The widgets, less what is part of another, plus the lines of text that no widget accounts for.
fn pieces(seen: &Sightings) -> Vec<Sighting> {
    let swallows = |outer: &Widget, inner: &Widget| {
        let share = share_inside(&inner.bounds, &outer.bounds);
        let is_echo = inner.score < SURE && outer.class != Image && share > 0.4;
        let is_caption = outer.class == TextButton && outer.score >= SURE && share > 0.7;
        outer.score > inner.score && (is_echo || is_caption)
    };
    let widgets = || seen.widgets.iter().map(|piece| &piece.widget);
    let whole = seen.widgets.iter().filter(|piece| !widgets().any(|outer| swallows(outer, &piece.widget)));
    let missed = seen.text_lines.iter().filter(|line| {
        !widgets().any(|widget| widget.class != Image && share_inside(line, &widget.bounds) > 0.3)
    });
    let mut pieces = whole.cloned().chain(missed.map(|&line| text(line, UNKNOWN_TEXT))).collect();
    seen.links.iter().for_each(|&link| add_link(&mut pieces, link));
    pieces
}

fn text(bounds: ScreenRect, tappable: f32) -> Sighting {
    Sighting { widget: Widget { class: Text, bounds, score: SURE, checked: None, disabled: false }, tappable }
}

/// A link is a whole text, or a part of a longer one. Blue words in a control are its caption.
fn add_link(pieces: &mut Vec<Sighting>, link: ScreenRect) {
    let holds =
        |piece: &&mut Sighting| piece.widget.class != Image && piece.widget.bounds.contains(link.centre());
    match pieces.iter_mut().find(holds) {
        Some(piece) if piece.widget.class != Text => {}
        Some(piece) if link.contains(centre(piece)) && link.width() > 0.7 * piece.widget.bounds.width() => {
            piece.tappable = piece.tappable.max(BLUE_TEXT);
        }
        _ => pieces.push(text(link, BLUE_TEXT)),
    }
}

/// Smallest first, without the cards that merely frame a list.
fn innermost(containers: &[Container]) -> Vec<&Container> {
    let held_by = |outer: &Container| {
        containers.iter().filter(|c| share_inside(&c.bounds, &outer.bounds) > 0.8).count()
    };
    let mut kept: Vec<_> = containers.iter().filter(|outer| held_by(outer) < 3).collect();
    kept.sort_by(|a, b| a.bounds.area().total_cmp(&b.bounds.area()));
    kept
}

/// A row or card as one target, and the controls on it that do something else.
fn contained(container: &Container, inside: Vec<Sighting>) -> Vec<Target> {
    let is_whole_row = |only: &Sighting| container.kind == TargetKind::Row && only.widget.class == Text;
    let lone_text = matches!(&inside[..], [only] if is_whole_row(only));
    let is_own = |piece: &&Sighting| match piece.widget.class {
        IconButton if centre(piece).x > container.bounds.centre().x => piece.tappable > NO_CHEVRON,
        IconButton if container.kind == TargetKind::Row => piece.tappable > NO_ORNAMENT,
        _ => stands_out(piece) && !lone_text,
    };
    let (own, content): (Vec<_>, Vec<_>) = inside.iter().partition(is_own);
    let mut targets: Vec<_> = own.iter().map(|piece| control(piece)).collect();
    let is_input = |piece: &&Sighting| {
        piece.widget.class.is_toggle() || matches!(piece.widget.class, TextField | Slider)
    };
    if container.kind == TargetKind::Row
        && let Some(input) = own.iter().position(is_input)
    {
        // The rest of such a row is the input's caption.
        if own[input].widget.class.is_toggle() {
            targets[input].bounds = container.bounds;
        }
        return targets;
    }
    let clear = |piece: &&Sighting| !own.iter().any(|control| control.widget.bounds.contains(centre(piece)));
    let content: Vec<_> = content.into_iter().filter(clear).collect();
    let columns = columns(&content);
    let largest = || content.iter().max_by(|a, b| a.widget.bounds.area().total_cmp(&b.widget.bounds.area()));
    let Some(main) = columns.first().or_else(largest) else { return targets };
    let is_illustrated = content.iter().any(|piece| piece.widget.class != Text);
    let likelihood = match (container.kind, is_illustrated) {
        (TargetKind::Row, true) => 0.85,
        (TargetKind::Row, false) | (_, true) => 0.7,
        (_, false) => 0.45,
    };
    targets.push(Target { bounds: container.bounds, kind: container.kind, likelihood, ..control(main) });
    if columns.len() >= FEWEST_TABLE_COLUMNS {
        targets.extend(columns[1..].iter().map(|cell| Target { likelihood: TABLE_CELL, ..control(cell) }));
    }
    targets
}

/// The first text of each column, from the left.
fn columns<'a>(content: &[&'a Sighting]) -> Vec<&'a Sighting> {
    let mut firsts: Vec<&Sighting> = Vec::new();
    for &piece in content.iter().filter(|piece| piece.widget.class == Text) {
        let ScreenRect { left, right, .. } = piece.widget.bounds;
        if firsts.iter().all(|first| first.widget.bounds.right < left || right < first.widget.bounds.left) {
            firsts.push(piece);
        }
    }
    firsts.sort_by(|a, b| a.widget.bounds.left.total_cmp(&b.widget.bounds.left));
    firsts
}

fn stands_out(piece: &Sighting) -> bool {
    match piece.widget.class {
        Image => false,
        Text | IconButton => piece.tappable > STANDS_OUT && piece.widget.score >= SURE,
        _ => true,
    }
}

/// Widgets in no row or card. A toggle or an ornament makes one target with the text that follows it.
fn captioned(mut loose: Vec<Sighting>, farthest: f64) -> Vec<Target> {
    let is_ornament = |piece: &Sighting| piece.widget.class == IconButton && !stands_out(piece);
    let marks: Vec<_> =
        loose.extract_if(.., |piece| piece.widget.class.is_toggle() || is_ornament(piece)).collect();
    let mut targets = Vec::new();
    for mark in &marks {
        let follows = |piece: &Sighting| {
            let (mark, text) = (mark.widget.bounds, piece.widget.bounds);
            let beside = (mark.top..mark.bottom).contains(&text.centre().y);
            piece.widget.class == Text && beside && (-0.01..farthest).contains(&(text.left - mark.right))
        };
        let Some(caption) = loose.iter().position(follows).map(|index| loose.remove(index)) else {
            targets.push(control(mark));
            continue;
        };
        let bounds = mark.widget.bounds.union(&caption.widget.bounds);
        targets.push(if is_ornament(mark) {
            let text = control(&caption);
            Target { bounds, kind: TargetKind::Row, likelihood: text.likelihood.max(0.55), ..text }
        } else {
            Target { bounds, ..control(mark) }
        });
    }
    targets.extend(loose.iter().map(control));
    targets
}

fn control(piece: &Sighting) -> Target {
    let Widget { class, bounds, score, checked, disabled } = piece.widget;
    let doubt = if score < SURE { 0.6 } else { 1.0 };
    let likelihood = if disabled { 0.1 } else { doubt * likelihood(class, piece.tappable) };
    let kind = TargetKind::Control(class);
    Target { bounds, kind, touch_at: bounds.centre(), likelihood, group: None, checked, disabled }
}

fn likelihood(class: WidgetClass, tappable: f32) -> f32 {
    let (least, most) = match class {
        Text => (0.1, 0.85),
        Image => (0.35, 0.35),
        IconButton => (0.35, 0.9),
        _ => (0.9, 0.9),
    };
    least + (most - least) * tappable
}

fn centre(piece: &Sighting) -> ScreenPoint {
    piece.widget.bounds.centre()
}

/// Gives rows or cards of one size a common number.
fn group_repeats(targets: &mut [Target]) {
    let close = |a: f64, b: f64| (a - b).abs() < 0.15 * a.max(b);
    let same_size =
        |a: &ScreenRect, b: &ScreenRect| close(a.width(), b.width()) && close(a.height(), b.height());
    let mut next = 0;
    for first in 0..targets.len() {
        let Target { kind: kind @ (TargetKind::Row | TargetKind::Card), bounds, group: None, .. } =
            targets[first]
        else {
            continue;
        };
        let is_alike = |t: &&mut Target| t.kind == kind && t.group.is_none() && same_size(&t.bounds, &bounds);
        let alike: Vec<_> = targets.iter_mut().filter(is_alike).collect();
        if alike.len() >= SMALLEST_GROUP {
            alike.into_iter().for_each(|target| target.group = Some(next));
            next += 1;
        }
    }
}
