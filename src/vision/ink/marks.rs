//! Gathers pieces of ink into marks. All lengths are in pixels of the scaled screen.

use opencv::core::Rect;

/// Lower than any letter: a dot, a comma or a dash.
const SPECK: i32 = 6;
/// How far letters may reach above and below a detected line.
const SLACK: i32 = 2;

/// Ink that belongs together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InkMark {
    /// Tight around it.
    pub area: Rect,
    /// Whether the detector saw a line of text here.
    pub is_detected: bool,
}

/// Marks from the top down. Each of the `detected` lines takes the pieces that lie on it, which makes its
/// box exact, and the other pieces join whatever they are level with and close to.
pub fn gather(pieces: Vec<Rect>, detected: &[Rect]) -> Vec<InkMark> {
    let lines = detected.iter().map(|&line| {
        let parts = pieces.iter().filter_map(|&piece| part_on(line, piece));
        let inked =
            parts.reduce(|a, b| a | b).filter(|area| 2 * area.width > line.width && area.height >= SPECK);
        InkMark { area: inked.unwrap_or(line), is_detected: true }
    });
    let loose = pieces.iter().filter(|&&piece| detected.iter().all(|&line| part_on(line, piece).is_none()));
    let mut marks = join(lines.chain(loose.map(|&area| InkMark { area, is_detected: false })).collect());
    marks.retain(|mark| mark.is_detected || (mark.area.height >= SPECK && mark.area.width >= 4));
    marks.sort_by_key(|mark| (mark.area.y, mark.area.x));
    marks
}

/// What of `piece` belongs to `line`. A piece that also touches an outline or another line is cut to it.
fn part_on(line: Rect, piece: Rect) -> Option<Rect> {
    let reach = Rect::new(line.x - SLACK, line.y - SLACK, line.width + 2 * SLACK, line.height + 2 * SLACK);
    let part = piece & reach;
    if part.empty() {
        return None;
    }
    if piece.height <= reach.height + SLACK {
        let is_mostly_on =
            2 * part.width >= piece.width.min(line.width) && 3 * part.height >= 2 * piece.height;
        return is_mostly_on.then_some(piece);
    }
    (2 * part.width > line.height && 2 * part.height > line.height)
        .then_some(piece & line)
        .filter(|it| !it.empty())
}

/// Sweeps from left to right until nothing more joins: a line that has grown reaches further.
fn join(mut marks: Vec<InkMark>) -> Vec<InkMark> {
    loop {
        marks.sort_by_key(|mark| mark.area.x);
        let mut joined: Vec<InkMark> = Vec::new();
        for mark in &marks {
            match joined.iter_mut().rev().find(|line| share_a_line(line, mark)) {
                Some(line) => {
                    *line = InkMark {
                        area: line.area | mark.area,
                        is_detected: line.is_detected || mark.is_detected,
                    }
                }
                None => joined.push(*mark),
            }
        }
        if joined.len() == marks.len() {
            return joined;
        }
        marks = joined;
    }
}

fn share_a_line(first: &InkMark, second: &InkMark) -> bool {
    let (a, b) = (&first.area, &second.area);
    let shared_height = (a.y + a.height).min(b.y + b.height) - a.y.max(b.y);
    if shared_height < -2 {
        return false;
    }
    let (lower, taller) = (a.height.min(b.height), a.height.max(b.height));
    let gap = a.x.max(b.x) - (a.x + a.width).min(b.x + b.width);
    let (is_speck, is_level) = (lower < SPECK, 10 * shared_height >= 6 * lower);
    if first.is_detected || second.is_detected {
        // The detector knows where lines end better than gaps tell, so only what is plainly more of it joins.
        let (line, other) = if first.is_detected { (a, b) } else { (b, a) };
        let fits = shared_height >= lower - SLACK && other.height <= line.height + 2 * SLACK;
        return fits && if is_speck { 5 * gap <= line.height } else { 100 * gap <= 45 * taller };
    }
    if gap <= 0 {
        // An accent, or one part of a Chinese character above another.
        let is_accent = is_speck && a.width.min(b.width) <= 2 * taller.max(8) && taller + lower < 24;
        return is_level || is_accent;
    }
    match is_speck {
        true => shared_height > 0 && 2 * gap <= taller,
        false => is_level && taller <= 2 * lower && 10 * gap <= 8 * taller.min(lower + 4),
    }
}
